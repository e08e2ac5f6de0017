import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { bytesOf, picture, sha256, useServer } from '../support/index.js';

const server = useServer();
let workspace;
let api;
let bucket;

beforeAll(async () => {
  ({ workspace } = server);
  ({ api } = workspace);
  bucket = await workspace.addBucket();
});

const textAt = async (url) => (await fetch(url)).text();
const revisionsOf = (assetId) => api.ok('GET', `/api/assets/${assetId}/versions`);

async function fileWith(key, ...contents) {
  let file;
  for (const content of contents) file = await workspace.put(bucket, key, content);
  return file;
}

test('a picture is uploaded, resized, replaced and rolled back behind one link', async () => {
  const red = await picture({ colour: '#ff0000' });
  const blue = await picture({ colour: '#0000ff' });
  const session = await workspace.upload(bucket, 'logo.png', red);
  expect(session).toMatchObject({ status: 'ready', revisionNumber: 1 });
  const url = workspace.linkTo(session.objectAssetId);
  const thumbnail = async () => {
    const { data, info } = await sharp(await bytesOf(fetch(`${url}?w=30&fm=png`)))
      .raw()
      .toBuffer({ resolveWithObject: true });
    return [info.width, info.height, ...data.subarray(0, 3)];
  };
  expect(await thumbnail()).toEqual([30, 20, 255, 0, 0]);

  expect(await workspace.put(bucket, 'logo.png', blue)).toMatchObject({ url, version: 2 });
  expect(await bytesOf(fetch(url))).toEqual(blue);
  expect(await thumbnail()).toEqual([30, 20, 0, 0, 255]);
  expect(await bytesOf(fetch(`${url}?v=1`))).toEqual(red);

  const promoted = await api.ok('POST', `/api/assets/${session.objectAssetId}/versions/1/promote`);
  expect(promoted).toMatchObject({ promoted: true, versionNumber: 1 });
  expect(await bytesOf(fetch(url))).toEqual(red);
  expect(await thumbnail()).toEqual([30, 20, 255, 0, 0]);
  expect(await revisionsOf(session.objectAssetId)).toMatchObject([
    { versionNumber: 2, isCurrent: false, hash: sha256(blue), createdBy: workspace.ownerId },
    {
      versionNumber: 1,
      isCurrent: true,
      id: promoted.revisionId,
      width: 120,
      height: 80,
      createdBy: null,
      scanStatus: null,
    },
  ]);
});

test('twenty replacements at once give twenty revisions and one current', async () => {
  const contents = Array.from({ length: 20 }, (_, index) => `content ${index}`);
  const keys = await Promise.all(contents.map((content) => workspace.stage(bucket, content)));
  const answers = await Promise.all(
    keys.map((upload_temp_key) =>
      api.ok('POST', `/api/assets/${bucket}/objects/replace`, { query: { key: 'race.txt', upload_temp_key } }),
    ),
  );
  expect(answers.map((answer) => answer.version).sort((a, b) => a - b)).toEqual(contents.map((_, index) => index + 1));
  const url = workspace.linkTo(answers[0].objectAssetId);
  for (const [index, { version }] of answers.entries())
    expect(await textAt(`${url}?v=${version}`)).toBe(contents[index]);
  const revisions = await revisionsOf(answers[0].objectAssetId);
  expect(revisions.filter((revision) => revision.isCurrent)).toMatchObject([{ versionNumber: 20 }]);
  expect(sha256(await textAt(url))).toBe(revisions[0].hash);
});

test('a direct commit adds a revision by asset id, under a download name of its own', async () => {
  const { assetId, url } = await fileWith('direct.txt', 'one');
  const query = { upload_temp_key: await workspace.stage(bucket, 'two'), original_filename: 'C:\\drafts\\final.txt' };
  expect(await api.ok('POST', `/api/assets/${assetId}/commit`, { query })).toEqual({ version: 2 });
  expect((await fetch(url)).headers.get('content-disposition')).toBe('inline; filename="final.txt"');
  expect((await api.post(`/api/assets/${assetId}/commit`, { query })).body).toMatchObject({
    code: 400,
    message: 'upload_temp_key not found',
  });
});

test('If-Match lets a replacement through only over the revision that it names', async () => {
  const { url } = await fileWith('guarded.txt', 'one', 'two');
  const query = { key: 'guarded.txt', upload_temp_key: await workspace.stage(bucket, 'three') };
  const replace = (content) =>
    api.post(`/api/assets/${bucket}/objects/replace`, { query, headers: { 'If-Match': `"${sha256(content)}"` } });
  expect((await replace('one')).status).toBe(412);
  expect(await textAt(url)).toBe('two');
  expect((await replace('two')).body.version).toBe(3);
});

test('each labelling writes both label and note', async () => {
  const { assetId } = await fileWith('labelled.txt', 'one');
  const label = (body, version = 1) => api.patch(`/api/assets/${assetId}/versions/${version}`, { body });
  expect((await label({ label: 'Final', note: 'Signed' })).body).toMatchObject({
    versionNumber: 1,
    label: 'Final',
    note: 'Signed',
  });
  expect((await label({ label: '  ' })).body).toMatchObject({ label: null, note: null });
  expect((await label({ label: 'x'.repeat(121) })).body).toMatchObject({ code: 400, message: 'Validation error' });
  expect((await label({}, 9)).body).toMatchObject({ code: 404, message: 'Revision not found' });
  expect((await label({}, '9'.repeat(30))).status).toBe(404);
});

test('deleting revisions falls back to the highest left, never reuses a number, and ends with the file', async () => {
  const { assetId, url } = await fileWith('shrinking.txt', 'one', 'two', 'three');
  const remove = (version, force) => api.delete(`/api/assets/${assetId}/versions/${version}`, { query: { force } });
  expect((await remove(3)).body).toMatchObject({
    code: 400,
    message: 'Cannot delete current version without force=true',
  });
  expect((await remove(7)).body).toMatchObject({ code: 404, message: 'Version not found' });
  expect((await remove(1)).body).toEqual({ deleted: true });
  expect((await fetch(`${url}?v=1`)).status).toBe(404);
  await remove(3, true);
  expect(await textAt(url)).toBe('two');
  expect((await fileWith('shrinking.txt', 'four')).version).toBe(4);
  await remove(4, true);
  await remove(2, true);
  expect((await fetch(url)).status).toBe(404);
  expect((await api.get(`/api/assets/${assetId}/versions`)).body).toMatchObject({
    code: 404,
    message: 'Asset not found',
  });
});

test('a bucket has no revisions', async () => {
  expect(await revisionsOf(bucket)).toEqual([]);
});
