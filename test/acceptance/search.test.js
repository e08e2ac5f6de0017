import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { fillStatements } from '../support/fill-bucket.js';
import { describeWith, useServer } from '../support/index.js';
import { pdfWith } from '../support/pdf.js';

const server = useServer({ env: { HOLDFAST_ENCRYPTION_KEY: 'ab'.repeat(32) } });
let workspace;
let bucket;

beforeAll(async () => {
  ({ workspace } = server);
  bucket = await workspace.addBucket();
});

const search = async (q, query, { api } = workspace) =>
  (await api.ok('GET', '/api/assets/_search', { query: { q, ...query } })).items;
const inBucket = (q, bucket_id = bucket) => search(q, { scope: 'bucket', bucket_id, limit: 50 });
const keysFor = async (q, bucketId) => (await inBucket(q, bucketId)).map((item) => item.key);
const post = (path, query) => workspace.api.ok('POST', `/api/assets/${bucket}/${path}`, { query });

test('exact names come first, then prefixes, other matches and activity', async () => {
  for (const key of ['plan/notes.txt', 'old-plan.txt', 'plan-b.txt']) await workspace.put(bucket, key, 'x');
  const { assetId } = await workspace.put(bucket, 'z/Plan', 'x');
  const planning = await workspace.addBucket({ name: 'Planning' });

  const answer = await workspace.api.ok('GET', '/api/assets/_search', { query: { q: 'PLAN' } });
  expect(answer).toMatchObject({ query: 'PLAN', scope: 'org' });
  const names = answer.items.slice(0, 5);
  const events = answer.items.slice(5);
  expect(names.map((item) => item.name)).toEqual(['Plan', 'Planning', 'plan-b.txt', 'old-plan.txt', 'notes.txt']);
  expect(names[0]).toEqual({
    type: 'object',
    assetId,
    bucketId: bucket,
    name: 'Plan',
    path: 'z/',
    key: 'z/Plan',
    visibility: 'public',
  });
  expect(names[1]).toMatchObject({ type: 'bucket', bucketId: planning });
  expect(events.map((event) => `${event.type} ${event.action} ${event.name}`).slice(0, 3)).toEqual([
    'event bucket.privacy Planning',
    'event bucket.create Planning',
    'event bucket.object_replace Plan',
  ]);
  expect((await inBucket('plan')).map((item) => item.type)).toEqual(Array(4).fill('object'));
  expect((await search('plan', { limit: 0 })).map((item) => item.name)).toEqual(['Plan']);
  expect(await keysFor('an/not')).toEqual(['plan/notes.txt']);
  expect(await keysFor('plan', planning)).toEqual([]);
});

test('a name typed on a Mac is found in either form, and keeps its bytes', async () => {
  const composed = 'Résumé'.normalize('NFC');
  const decomposed = 'Résumé'.normalize('NFD');
  for (const name of [composed, decomposed]) await workspace.put(bucket, `cv/${name}.txt`, 'x');
  for (const q of [composed, decomposed, 'RÉSUMÉ', 'sumé', 'É']) {
    expect((await keysFor(q)).sort()).toEqual([`cv/${decomposed}.txt`, `cv/${composed}.txt`]);
  }
  await workspace.put(bucket, '年度报告ΟΔΟΣ.txt', 'x');
  for (const q of ['报告', '度报告', 'οδοσ', 'οδος']) expect(await keysFor(q)).toEqual(['年度报告ΟΔΟΣ.txt']);
});

test('no sign in a query has a meaning', async () => {
  const own = await workspace.addBucket();
  const keys = ['100% sure', '100 x sure', 'a_b', 'axb', 'say "hi"', "it's", 'a\\b', 'x* OR y', '[a]^(b):c', '😀😀 a'];
  for (const key of keys) await workspace.put(own, key, 'x');
  expect(await keysFor('%', own)).toEqual(['100% sure']);
  expect(await keysFor('a_b', own)).toEqual(['a_b']);
  const part = fc
    .tuple(fc.constantFrom(...keys), fc.nat(8), fc.integer({ min: 1, max: 6 }))
    .map(([key, start, length]) =>
      [...key]
        .slice(start, start + length)
        .join('')
        .trim(),
    );
  const findsExactly = async (q) => {
    const holding = keys.filter((key) => q !== '' && key.toLowerCase().includes(q.toLowerCase()));
    expect((await keysFor(q, own)).sort()).toEqual(holding.sort());
  };
  await fc.assert(fc.asyncProperty(part, findsExactly), { seed: 3, numRuns: 60 });
});

test('a short query finds a name among thousands that hold it', async () => {
  const crowded = await server.addWorkspace();
  const { assetId } = await crowded.put(await crowded.addBucket(), 'first', 'x');
  await server.sql(fillStatements({ like: assetId, to: 2000, parent: `''`, name: `'-qaqbqc' || n` }));
  await workspace.put(bucket, 'iraq', 'x');
  expect(await keysFor('q')).toEqual(['iraq']);
  expect(await search('q', { limit: 99 }, crowded)).toHaveLength(50);
});

test('results follow renames, moves, the trash and deletes at once', async () => {
  const { assetId } = await workspace.put(bucket, 'drafts/walrus.txt', 'x');
  expect(await keysFor('walrus')).toEqual(['drafts/walrus.txt']);
  await post('objects/rename', { from_key: 'drafts/walrus.txt', to_key: 'drafts/narwhal.txt' });
  expect(await keysFor('walrus')).toEqual([]);
  await post('folders/rename', { from_path: 'drafts', to_path: 'final' });
  expect([await keysFor('drafts'), await keysFor('final/nar')]).toEqual([[], ['final/narwhal.txt']]);

  const remove = (trash) =>
    workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'final/narwhal.txt', trash } });
  await remove(true);
  expect(await keysFor('narwhal')).toEqual([]);
  await workspace.api.ok('POST', `/api/trash/${assetId}/restore`);
  expect(await keysFor('narwhal')).toEqual(['final/narwhal.txt']);
  await remove(false);
  expect(await keysFor('narwhal')).toEqual([]);
});

test('a workspace finds nothing of another, and bad queries are refused', async () => {
  await workspace.put(bucket, 'confidential.txt', 'x');
  const other = await server.addWorkspace();
  for (const q of ['confidential', 'co', 'fid']) expect(await search(q, {}, other)).toEqual([]);
  const status = async (query) => (await other.api.get('/api/assets/_search', { query })).status;
  expect(await status({ q: 'a', scope: 'bucket', bucket_id: bucket })).toBe(403);
  for (const query of [{}, { q: 'a', scope: 'bucket' }, { q: 'a'.repeat(201) }]) expect(await status(query)).toBe(400);
  expect(await search('')).toEqual([]);
});

describeWith(['pdftotext'], 'the text of PDFs', () => {
  test('is found in the current revision, after names, with the words around it', async () => {
    const filler = Array(12).fill('Nothing of note stands on this line.');
    const { assetId } = await workspace.put(
      bucket,
      'report.pdf',
      pdfWith([...filler, 'The Café sold quince', 'jelly all year.', ...filler]),
    );
    await workspace.put(bucket, 'quince jelly.txt', 'x');
    await server.settle();
    const [name, content] = await search('QUINCE JELLY');
    expect(name.type).toBe('object');
    expect(content).toMatchObject({ type: 'content', assetId, bucketId: bucket, name: 'report.pdf', version: 1 });
    expect(content.snippet).toMatch(/^.{60,80}The Café sold quince jelly all year\..{60,80}$/);

    await workspace.put(bucket, 'report.pdf', pdfWith(['Only marmalade now']));
    await server.settle();
    expect(await inBucket('café')).toEqual([]);
    expect(await inBucket('marmalade')).toMatchObject([{ version: 2, snippet: 'Only marmalade now' }]);
    await workspace.api.ok('POST', `/api/assets/${assetId}/versions/1/promote`);
    expect(await inBucket('café')).toMatchObject([{ version: 1 }]);
  });

  test('is left out for a damaged or encrypted file, whose name is still found', async () => {
    await workspace.put(bucket, 'damaged.pdf', '%PDF-1.7\nnot really');
    const secretive = await server.addWorkspace();
    await secretive.owner.ok('POST', `/api/orgs/${secretive.id}/encryption`, { query: { enabled: true } });
    await secretive.put(await secretive.addBucket(), 'merger.pdf', pdfWith(['Operation Aardvark']));
    await server.settle();
    expect(await keysFor('damaged')).toEqual(['damaged.pdf']);
    expect((await search('merger', {}, secretive))[0].type).toBe('object');
    expect(await server.sql(`select 1 from search_texts where workspace_id = '${secretive.id}'`)).toEqual([]);
    expect(
      await server.sql(`select 1 from jobs where type = 'search.pdf-text' and status in ('queued', 'failed')`),
    ).toEqual([]);
  });
});

test('folders are found on request, by their own names in any case and form', async () => {
  const own = await server.addWorkspace();
  const bucketId = await own.addBucket();
  for (const path of ['Trips/Été 100%/deep', 'Отчёты'])
    await own.api.ok('POST', `/api/assets/${bucketId}/folders`, { query: { path } });
  const folders = async (q, query = { folders: true }, by = own) =>
    (await search(q, query, by)).filter(({ type }) => type === 'folder');
  expect(await folders('TRIP')).toEqual([{ type: 'folder', bucketId, name: 'Trips', path: 'Trips/' }]);
  expect(await folders('éTÉ 100%'.normalize('NFD'))).toMatchObject([{ name: 'Été 100%', path: 'Trips/Été 100%/' }]);
  expect(await folders('отчё')).toMatchObject([{ name: 'Отчёты' }]);
  expect(await folders('t%s')).toEqual([]);
  expect(await folders('trip', {})).toEqual([]);
  expect(await folders('trip', { folders: true, scope: 'bucket', bucket_id: await own.addBucket() })).toEqual([]);
  expect(await folders('trip', { folders: true }, workspace)).toEqual([]);
});
