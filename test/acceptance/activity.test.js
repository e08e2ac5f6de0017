import { expect, inject, test } from 'vitest';
import { describeEntry } from '../../dist/server/features/core/events/describe-entry.js';
import released from '../released/migrations.json';
import { putBytes, useServer } from '../support/index.js';
import { connect } from '../support/s3.js';
import { realMigrations, scratchDatabase } from '../support/scratch-database.js';

const server = useServer();
const current = '/api/workspaces/current';
const nameOf = (email) => email.split('@')[0];
const activity = async ({ owner }, query) => (await owner.ok('GET', '/api/analytics/activity', { query })).items;

test('entries and revisions name who did it, by every way in and after they have gone, and can be filtered', async () => {
  const workspace = await server.addWorkspace();
  const { owner, api, ownerId } = workspace;
  const member = await workspace.addMember('member');
  const bucket = await workspace.addBucket({ slug: 'authors' });
  const { assetId } = await workspace.put(bucket, 'a.txt', 'by key');
  await workspace.put(bucket, 'other.txt', 'another file');
  const files = [{ filename: 'a.txt', size: 5 }];
  const [session] = (await member.ok('POST', '/api/upload-batches', { body: { bucketId: bucket, files } })).files;
  await putBytes(session.uploadUrl, 'batch');
  await member.ok('POST', `/api/upload-sessions/${session.id}/complete`);
  await server.settle();
  await api.ok('POST', `/api/assets/${assetId}/commit`, {
    query: { upload_temp_key: await workspace.stage(bucket, 'by id') },
  });
  const { s3, key } = await connect(server, member, { name: 'Laptop' });
  await s3.putObject({ Bucket: 'authors', Key: 'a.txt', Body: 'by S3' });
  await member.ok('POST', `${current}/leave`);

  const them = nameOf(member.email);
  expect(await owner.ok('GET', `/api/assets/${assetId}/versions`)).toMatchObject([
    { createdBy: member.userId, author: { name: them, userId: member.userId, keyId: key.id } },
    { createdBy: null, author: { name: 'Test key', userId: null } },
    { createdBy: null, author: { name: them, userId: member.userId, keyId: null } },
    { createdBy: ownerId, author: { name: nameOf(workspace.ownerEmail), userId: ownerId } },
  ]);
  const ofFile = await activity(workspace, { assetId });
  expect(ofFile).toMatchObject([
    { title: 'File replaced', actor: null, actorName: them, keyName: 'Laptop' },
    { title: 'File replaced', actor: null, actorName: 'Test key', userId: null },
    { title: 'File replaced', actor: null, actorName: them, keyName: null },
    { title: 'File uploaded', actor: 'You', action: 'bucket.object_replace', assetId: bucket },
  ]);

  const titles = async (query) => (await activity(workspace, query)).map(({ title }) => title);
  expect(await titles({ userId: member.userId })).toEqual([
    'Member left',
    'File replaced',
    'S3 key created',
    'File replaced',
  ]);
  expect(await activity(workspace, { keyId: ofFile[1].keyId })).toEqual([ofFile[1]]);
  expect(await titles({ action: 'bucket.create, workspace.member_remove' })).toEqual(['Member left', 'Bucket created']);
  expect(await activity(workspace, { assetId, userId: member.userId, before: ofFile[0].id })).toEqual([ofFile[2]]);
  expect(await activity(server.workspace, { assetId })).toEqual([]);
});

test('titles say what happened', async () => {
  const workspace = await server.addWorkspace();
  const { owner } = workspace;
  const { userId } = await workspace.addMember('member');
  const bucket = await workspace.addBucket();
  for (const trash of [true, false]) {
    await workspace.put(bucket, `${trash}.txt`, 'text');
    await owner.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: `${trash}.txt`, trash } });
  }
  await owner.ok('PATCH', `${current}/members/${userId}`, { body: { role: 'viewer' } });
  await owner.ok('DELETE', `${current}/members/${userId}`);
  await owner.ok('PATCH', current, { body: { name: 'Renamed' } });
  await server.workspace.owner.ok('PATCH', `/api/admin/workspaces/${workspace.id}`, { body: { plan: 'pro' } });
  expect((await activity(workspace, { limit: 8 })).map(({ title }) => title).reverse()).toEqual([
    'File uploaded',
    'File moved to the trash',
    'File uploaded',
    'File deleted for good',
    'Role changed from member to viewer',
    'Member removed',
    'Workspace renamed',
    'Plan changed to Pro',
  ]);
});

test('a title reports no change where a value was only sent again', async () => {
  const workspace = await server.addWorkspace();
  const { owner } = workspace;
  const { userId } = await workspace.addMember('member');
  const bucket = await workspace.addBucket({ settings: { protected: true } });
  await owner.ok('PATCH', `${current}/members/${userId}`, { body: { role: 'member' } });
  await owner.ok('PATCH', current, { body: { settings: { requireTwoFactor: false, accentTheme: 'iris' } } });
  await workspace.api.ok('POST', `/api/assets/${bucket}/settings`, { body: { protected: true, cache_seconds: 5 } });
  expect((await activity(workspace, { limit: 3 })).map(({ title }) => title).reverse()).toEqual([
    'Role kept as member',
    'Workspace settings changed',
    'Bucket settings changed',
  ]);
});

test.each([
  ['asset.focal_point_set', 'Focal point set'],
  ['asset.purge', 'Cached copies cleared'],
  ['bucket.folder_copy', 'Folder copied'],
  ['widget.submission_fail', 'Submission failed'],
  ['workspace.cdn_connect', 'CDN connected'],
  ['workspace.cdn_disconnect', 'CDN disconnected'],
])('%s reads "%s"', (action, title) => {
  expect(describeEntry(action, {}, null)).toBe(title);
});

test('a search gives an entry its title too', async () => {
  const { workspace } = server;
  await workspace.put(await workspace.addBucket(), 'titled.txt', 'text');
  const { items } = await workspace.api.ok('GET', '/api/assets/_search', { query: { q: 'titled' } });
  expect(items).toContainEqual(expect.objectContaining({ type: 'event', title: 'File uploaded' }));
});

test('an upgrade finds the file of each earlier replacement by key', async () => {
  const database = await scratchDatabase(inject('postgresUrl'));
  await database.migrate(realMigrations.filter(({ name }) => name in released));
  const metadata = JSON.stringify({ version: 1, key: '"objectAssetId":"bad"', objectAssetId: 'f-1' });
  await database.sql(`insert into workspaces (id, name, plan, created_at) values ('w', 'W', 'pro', 1)`);
  await database.sql(`insert into audit_entries (id, workspace_id, action, asset_id, success, metadata, created_at)
    values ('e', 'w', 'bucket.object_replace', 'b', 1, '${metadata}', 1)`);
  await database.migrate(realMigrations);
  expect(await database.sql('select asset_id, file_id from audit_entries')).toEqual([
    { asset_id: 'b', file_id: 'f-1' },
  ]);
});
