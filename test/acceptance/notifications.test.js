import { afterAll, expect, test } from 'vitest';
import { day, minute, noise, putBytes, useServer } from '../support/index.js';
import { startMailbox } from '../support/mailbox.js';
import { usePlansFile } from '../support/plans-file.js';
import { startReceiver } from '../support/receiver.js';

const receiver = await startReceiver();
const mailbox = await startMailbox();
afterAll(() => Promise.all([receiver.stop(), mailbox.stop()]));
const server = useServer({
  env: {
    HOLDFAST_ALLOW_HOSTS: receiver.host,
    HOLDFAST_SMTP_URL: mailbox.url,
    HOLDFAST_PLANS_FILE: usePlansFile({ pro: { storageBytes: 1000 } }),
  },
});

const inboxOf = (person, query) => person.ok('GET', '/api/notifications', { query });
const choose = (person, body) => person.put('/api/notifications/preferences', { body });

async function migrate(workspace) {
  const body = { bucketId: await workspace.addBucket(), files: [{ filename: 'a.txt', size: 1 }] };
  const { id, uploadBatch } = await workspace.api.ok('POST', '/api/platform/migrations', { body });
  await putBytes(uploadBatch.files[0].uploadUrl, 'a');
  await workspace.api.ok('POST', `/api/upload-batches/${uploadBatch.id}/complete`);
  await server.settle();
  return id;
}

test('each person gets a kind by the channels that they chose', async () => {
  const workspace = await server.addWorkspace();
  const member = await workspace.addMember('member');
  const viewer = await workspace.addMember('viewer');
  await choose(member, {
    kinds: { 'migration.completed': { app: false, email: true } },
    webhookUrl: receiver.urlOf('/mine'),
  });
  const { body } = await choose(member, { kinds: { 'migration.completed': { webhook: true } } });
  expect(body.kinds).toMatchObject({
    'migration.completed': { app: false, email: true, webhook: true },
    'malware.detected': { app: true },
  });
  expect(body.webhookUrl).not.toContain('mine');
  expect((await choose(member, { webhookUrl: 'https://localhost/hook' })).body.message.code).toBe(
    'invalid_webhook_url',
  );

  const migrationId = await migrate(workspace);
  const notification = {
    kind: 'migration.completed',
    title: 'Migration finished',
    resource: { migrationId, workspaceId: workspace.id },
  };
  expect(await inboxOf(workspace.owner)).toMatchObject({ unreadCount: 1, items: [notification] });
  for (const person of [member, viewer]) expect((await inboxOf(person)).items).toEqual([]);
  expect(receiver.at('/mine')).toMatchObject([{ json: notification }]);
  expect(mailbox.to(member.email)).toMatchObject([
    {
      subject: 'Migration finished',
      text: expect.stringContaining(`${server.baseUrl}/settings/notifications?workspace=${workspace.id}`),
    },
  ]);
  expect(mailbox.to(workspace.ownerEmail)).toEqual([]);
});

test('reading marks only one’s own notifications', async () => {
  const workspace = await server.addWorkspace();
  const member = await workspace.addMember('member');
  await migrate(workspace);
  await migrate(workspace);
  const [newer, older] = (await inboxOf(workspace.owner)).items;
  const markRead = (person, body) => person.ok('POST', '/api/notifications/read', { body });
  await markRead(member, { ids: [newer.id] });
  await markRead(workspace.owner, { ids: [older.id] });
  expect(await inboxOf(workspace.owner, { before: newer.id })).toMatchObject({
    unreadCount: 1,
    items: [{ id: older.id, readAt: expect.any(String) }],
  });
  await markRead(workspace.owner, {});
  expect([(await inboxOf(workspace.owner)).unreadCount, (await inboxOf(member)).unreadCount]).toEqual([0, 2]);
});

test('nearly full storage is told once, to the operator too, and again only after room was made', async () => {
  const workspace = await server.addWorkspace({ plan: 'pro', name: 'Studio' });
  const bucket = await workspace.addBucket();
  const warnings = async () => {
    await server.advance(minute);
    return (await inboxOf(workspace.owner)).items.length;
  };
  await workspace.put(bucket, 'a', noise(899));
  expect(await warnings()).toBe(0);
  await workspace.put(bucket, 'b', noise(1));
  expect([await warnings(), await warnings()]).toEqual([1, 1]);
  expect((await inboxOf(server.workspace.owner)).items).toMatchObject([
    { kind: 'storage.nearly_full', body: expect.stringContaining('Studio') },
  ]);
  await workspace.owner.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'a' } });
  expect(await warnings()).toBe(1);
  await workspace.put(bucket, 'a', noise(950));
  expect(await warnings()).toBe(2);
});

test('a key’s expiry is announced once, a week ahead', async () => {
  const workspace = await server.addWorkspace();
  const { id } = await workspace.owner.ok('POST', '/api/workspaces/current/api-keys', {
    body: { name: 'Deploys', expiresInDays: 20 },
  });
  await server.advance(12 * day);
  expect((await inboxOf(workspace.owner)).items).toEqual([]);
  await server.advance(2 * day);
  await server.advance(day);
  expect((await inboxOf(workspace.owner)).items).toMatchObject([{ kind: 'api_key.expiring', resource: { keyId: id } }]);
  expect(mailbox.to(workspace.ownerEmail)).toMatchObject([{ text: expect.stringContaining('Deploys') }]);
});
