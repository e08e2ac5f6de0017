import { expect, test } from 'vitest';
import { fillStatements } from '../support/fill-bucket.js';
import { minute, useServer } from '../support/index.js';
import { zipAt } from '../support/shares.js';

const server = useServer();
const ask = (body, api = server.workspace.api) => api.post('/api/archives', { body });

test('a folder or a selection comes as a ZIP, with a note of what has not passed scanning', async () => {
  const { workspace } = server;
  const bucketId = await workspace.addBucket({ isPrivate: true });
  const keys = [
    'docs/A.txt',
    'docs/a.txt',
    'docs/x:y/b.txt',
    'docs/x?y/b.txt',
    'docs/bad.txt',
    'docs-two/c.txt',
    'DOCS',
  ];
  const ids = {};
  for (const key of keys) ids[key] = (await workspace.put(bucketId, key, key)).assetId;
  await server.sql(`update revisions set scan_status = 'infected' where file_id = '${ids['docs/bad.txt']}'`);
  const viewer = await workspace.addMember('viewer');

  const { url } = (await ask({ folders: [{ bucketId, path: 'docs' }] }, viewer)).body;
  expect(await zipAt(url)).toEqual({
    'A.txt': 'docs/A.txt',
    'a (2).txt': 'docs/a.txt',
    'x_y/b.txt': 'docs/x:y/b.txt',
    'x_y (2)/b.txt': 'docs/x?y/b.txt',
    'Not included.txt': expect.stringContaining('docs/bad.txt'),
  });
  expect((await fetch(url, { method: 'HEAD' })).headers.get('content-disposition')).toContain('docs.zip');
  const mixed = await ask({ folders: [{ bucketId, path: 'docs-two/' }], assetIds: [ids.DOCS, ids['docs/a.txt']] });
  expect(Object.keys(await zipAt(mixed.body.url))).toEqual(['docs-two/c.txt', 'DOCS', 'a.txt']);

  const refusals = [ask({}), ask({ assetIds: [bucketId] }), ask({ folders: [{ bucketId, path: 'none' }] })];
  expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([422, 404, 404]);
  await server.advance(5 * minute);
  expect((await fetch(url)).status).toBe(404);
});

test('a folder of more files than are listed ahead is whole', async () => {
  const { workspace } = server;
  const bucketId = await workspace.addBucket();
  const { assetId: like } = await workspace.put(bucketId, 'first', 'x');
  await server.sql(fillStatements({ like, to: 5010, parent: "''", name: "'n' || n" }));
  const { url } = (await ask({ folders: [{ bucketId, path: '' }] })).body;
  expect(Object.keys(await zipAt(url))).toHaveLength(5011);
});
