// The part of the access audit that tries every way to destroy something in a protected bucket.
import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { buildRequest, send } from '../support/audit/requests.js';
import { refusal } from '../support/clients.js';
import { useServer } from '../support/index.js';
import { documentedOperations } from '../support/openapi-check.js';
import { connect, outcomeOf } from '../support/s3.js';

const server = useServer();
const refused = refusal(403, 'bucket_protected');

/** A protected bucket with a file of two revisions, another file, a folder, and a file and a folder in the trash. */
async function protectedBucket() {
  const workspace = await server.addWorkspace();
  const { owner } = workspace;
  const slug = `b-${randomUUID()}`;
  const id = await workspace.addBucket({ slug, settings: { protected: true } });
  const put = async (key) => (await workspace.put(id, key, key)).assetId;
  await put('a.png');
  const file = await put('a.png');
  const trashed = await put('trashed.txt');
  const mover = await put('mover.txt');
  await put('kept/b.txt');
  await put('old/c.txt');
  await owner.ok('DELETE', `/api/assets/${id}/objects`, { query: { key: 'trashed.txt' } });
  await owner.ok('DELETE', `/api/assets/${id}/folders`, { query: { path: 'old' } });
  const [{ id: trashedFolder }] = (await owner.ok('GET', '/api/trash/folders')).items;
  const revisions = async () =>
    (
      await server.sql(
        `select revisions.id from revisions join files on files.id = file_id where bucket_id = '${id}' order by 1`,
      )
    ).map((row) => row.id);
  return { workspace, id, slug, file, mover, trashed, trashedFolder, revisions, other: await workspace.addBucket() };
}

const destructions = ({ id, other, file, mover, trashed, trashedFolder }) => [
  ['POST', `/api/assets/${id}/settings`, { body: { keep_revisions: 5 } }],
  ['POST', `/api/assets/${id}/settings`, { body: { trash_on_delete: true } }],
  ['DELETE', `/api/assets/${file}/versions/1`],
  ['DELETE', `/api/assets/${file}/versions/2`, { query: { force: true } }],
  ['PATCH', `/api/assets/object/${mover}`, { body: { bucketId: other } }],
  ['POST', `/api/assets/${id}/folders/move`, { query: { from_path: 'kept', to_path: 'kept', to_bucket_id: other } }],
  ['DELETE', `/api/trash/${trashed}`],
  ['DELETE', `/api/trash/folders/${trashedFolder}`],
  ['DELETE', '/api/trash', { query: { bucket_id: id } }],
  ['DELETE', '/api/trash'],
  ['POST', `/api/assets/${id}/settings`, { body: { protected: true, keep_revisions: 1 } }],
  ['DELETE', `/api/assets/${id}`],
];

test('members and API keys are refused each destruction, and an admin’s session is not', async () => {
  const bucket = await protectedBucket();
  const { workspace, id, other } = bucket;
  const before = await bucket.revisions();
  const change = (client, bucketId, body) => client.post(`/api/assets/${bucketId}/settings`, { body });
  for (const client of [await workspace.addMember('member'), workspace.api]) {
    for (const request of destructions(bucket))
      expect(await client.request(...request), request.join(' ')).toMatchObject(refused);
    expect(await change(client, id, { protected: false })).toMatchObject(refused);
    expect(await change(client, other, { protected: true })).toMatchObject(refused);
    expect((await change(client, id, { protected: true, keep_revisions: null, cache_seconds: 5 })).status).toBe(200);
    expect((await client.delete('/api/trash', { query: { bucket_id: other } })).status).toBe(200);
  }
  expect(await bucket.revisions()).toEqual(before);

  const admin = await workspace.addMember('admin');
  for (const request of destructions(bucket)) await admin.ok(...request);
  expect(await bucket.revisions()).toEqual([]);
});

test('a plain delete by any way goes to the trash, and an upload to its key revives the link', async () => {
  const { workspace, id, slug: Bucket, file, revisions } = await protectedBucket();
  const { s3 } = await connect(server, workspace.owner);
  const before = await revisions();
  const deletes = [
    () => workspace.api.ok('DELETE', `/api/assets/${id}/objects`, { query: { key: 'a.png' } }),
    () => workspace.owner.ok('DELETE', `/api/assets/${id}/objects`, { query: { key: 'a.png', trash: false } }),
    () => s3.deleteObject({ Bucket, Key: 'a.png' }),
    () => s3.deleteObjects({ Bucket, Delete: { Objects: [{ Key: 'a.png' }] } }),
  ];
  for (const remove of deletes) {
    await remove();
    expect((await workspace.api.ok('GET', '/api/trash')).items).toContainEqual(
      expect.objectContaining({ assetId: file }),
    );
    expect((await workspace.put(id, 'a.png', 'again')).assetId).toBe(file);
  }
  expect(await revisions()).toEqual(expect.arrayContaining(before));
});

test('a label that keeps a revision from being pruned is removed only by an admin', async () => {
  const { workspace, id, file } = await protectedBucket();
  const label = (client, text) => client.request('PATCH', `/api/assets/${file}/versions/1`, { body: { label: text } });
  await workspace.owner.ok('POST', `/api/assets/${id}/settings`, { body: { keep_revisions: 1 } });
  expect((await label(workspace.api, 'Signed')).status).toBe(200);
  expect((await label(workspace.api, 'Signed by both')).status).toBe(200);
  expect(await label(workspace.api, ' ')).toMatchObject(refused);
  expect((await label(workspace.owner, null)).status).toBe(200);
});

test('an S3 key destroys nothing, even the owner’s', async () => {
  const { workspace, slug: Bucket, revisions } = await protectedBucket();
  const { s3 } = await connect(server, workspace.owner);
  const before = await revisions();
  await s3.deleteObjects({
    Bucket,
    Delete: { Objects: [{ Key: 'a.png' }, { Key: 'mover.txt' }, { Key: 'kept/b.txt' }] },
  });
  expect(await outcomeOf(s3.deleteBucket({ Bucket }))).toBe('403 AccessDenied');
  expect(await revisions()).toEqual(before);
});

test('no route that a member or a key can call takes a revision out of it', async () => {
  const bucket = await protectedBucket();
  const { workspace, id, other, file, trashed, trashedFolder } = bucket;
  const member = await workspace.addMember('member');
  const before = await bucket.revisions();
  const site = server.baseUrl;
  // Deletes come last and restores are left out, so that each route finds its subject where it expects it.
  const writes = (await documentedOperations(server.baseUrl))
    .filter(({ method, path }) => method !== 'GET' && /^\/api\/(assets|trash)/.test(path) && !path.endsWith('/restore'))
    .sort((a, b) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'));
  const refusals = new Set();
  for (const operation of writes) {
    for (const asset of [file, trashed]) {
      const idFor = ({ name, trail }) => {
        if (/bucket/i.test(name)) return trail === 'path.bucket_id' || trail === 'query.bucket_id' ? id : other;
        return /folder/i.test(name) ? trashedFolder : asset;
      };
      for (const { headers } of [member, workspace.api]) {
        const { message } = await send(server.baseUrl, buildRequest(operation, { idFor, site }), headers);
        if (message?.code === 'bucket_protected') refusals.add(operation.path);
      }
    }
  }
  await server.settle();
  expect(await bucket.revisions()).toEqual(expect.arrayContaining(before));
  expect(refusals.size).toBeGreaterThanOrEqual(5);
});
