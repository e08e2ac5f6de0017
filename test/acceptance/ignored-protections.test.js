import { expect, test } from 'vitest';
import { password, useServer } from '../support/index.js';

const server = useServer();

test('a route refuses a protection that it would not give', async () => {
  const { workspace } = server;
  const bucketId = await workspace.addBucket();
  const { assetId } = await workspace.put(bucketId, 'a.txt', 'a');
  const sign = `/api/assets/${assetId}/signed-url`;
  const replacement = { key: 'b.txt', upload_temp_key: await workspace.stage(bucketId, 'b') };
  const files = [{ filename: 'c.txt', size: 1 }];
  const refused = [
    [sign, { query: { password } }, '/api/shares'],
    [sign, { body: { password } }, '/api/shares'],
    [sign, { bytes: 'password=hunter22' }, '/api/shares'],
    [sign, { query: { maxDownloads: 1 } }, '/api/shares'],
    [sign, { query: { max_downloads: 1 } }, '/api/shares'],
    [sign, { body: { ttl: 60 } }, 'ttl in the query'],
    ['/api/shares', { query: { password }, body: { assetId } }, 'password in the query'],
    ['/api/collections', { body: { name: 'Kit', maxDownloads: 3 } }, '/api/shares'],
    [`/api/assets/${bucketId}/objects/replace`, { query: { ...replacement, visibility: 'private' } }, 'PATCH'],
    ['/api/upload-batches', { body: { bucketId, files, visibility: 'private' } }, 'for each file'],
  ];
  for (const [path, request, advice] of refused) {
    expect(await workspace.api.post(path, request), path).toMatchObject({
      status: 400,
      body: { message: { code: 'unsupported_option', message: expect.stringContaining(advice) } },
    });
  }
  expect((await workspace.api.ok('GET', `${sign}s`)).items).toEqual([]);

  const harmless = [
    [sign, { query: { ttl: 60, password: '', other: 'x' }, body: { ttl: 60 } }],
    ['/api/assets/', { body: { name: 'Private anyway', isPrivate: true } }],
  ];
  for (const [path, request] of harmless) await workspace.api.ok('POST', path, request);
});
