// What a person leaves behind in a workspace: S3 keys and invitations.
import { afterAll, describe, expect, inject, test } from 'vitest';
import released from '../released/migrations.json';
import { refusal } from '../support/clients.js';
import { minute, useServer } from '../support/index.js';
import { startMailbox } from '../support/mailbox.js';
import { connect, outcomeOf } from '../support/s3.js';
import { realMigrations, scratchDatabase } from '../support/scratch-database.js';

const mailbox = await startMailbox();
afterAll(mailbox.stop);
const server = useServer({ env: { HOLDFAST_SMTP_URL: mailbox.url } });
const current = '/api/workspaces/current';
const invite = (session, email, role) => session.ok('POST', `${current}/invitations`, { body: { email, role } });
const isOpen = async ({ token }) => (await server.anonymous.get(`/api/workspaces/invitations/${token}`)).status === 200;
const lacksPermission = refusal(403, 'insufficient_workspace_permission');

const departures = {
  'is removed': ({ owner }, person) => owner.ok('DELETE', `${current}/members/${person.userId}`),
  leaves: (_workspace, person) => person.ok('POST', `${current}/leave`),
};

describe.each(Object.entries(departures))('when someone %s', (_name, depart) => {
  test('their S3 keys there stay dead after a new invitation, and those elsewhere live', async () => {
    const workspace = await server.addWorkspace();
    const member = await workspace.addMember('member');
    const { id } = await member.ok('POST', '/api/workspaces', { body: { name: 'Own' } });
    const here = await connect(server, member);
    const elsewhere = await connect(server, member.with({ 'X-Workspace-Id': id }));
    const owners = await connect(server, workspace.owner);
    await depart(workspace, member);
    await member.ok('POST', (await invite(workspace.owner, member.email)).acceptPath);

    const outcomes = await Promise.all([here, elsewhere, owners].map(({ s3 }) => outcomeOf(s3.listBuckets())));
    expect(outcomes).toEqual(['403 InvalidAccessKeyId', 'succeeded', 'succeeded']);
    expect((await member.ok('GET', '/api/s3-keys')).items).toEqual([]);
  });

  test('their open invitations are revoked, and nobody else’s', async () => {
    const workspace = await server.addWorkspace();
    const admin = await workspace.addMember('admin');
    const theirs = await invite(admin, 'second-address@example.com');
    const owners = await invite(workspace.owner, 'colleague@example.com');
    await depart(workspace, admin);
    expect([await isOpen(theirs), await isOpen(owners)]).toEqual([false, true]);
    expect((await workspace.owner.ok('GET', `${current}/invitations`)).items).toMatchObject([
      { status: 'pending', invitedByUserId: workspace.ownerId },
      { status: 'revoked', invitedByUserId: admin.userId },
    ]);
  });
});

test('whoever removes an admin can keep their invitations', async () => {
  const workspace = await server.addWorkspace();
  const admin = await workspace.addMember('admin');
  const invitation = await invite(admin, 'wanted@example.com');
  await workspace.owner.ok('DELETE', `${current}/members/${admin.userId}`, { query: { keepInvitations: true } });
  expect(await isOpen(invitation)).toBe(true);
});

test('only the owner revokes or replaces the invitation of an admin', async () => {
  const workspace = await server.addWorkspace();
  const admin = await workspace.addMember('admin');
  const invitation = await invite(workspace.owner, 'deputy@example.com', 'admin');
  expect(await admin.delete(`${current}/invitations/${invitation.id}`)).toMatchObject(lacksPermission);
  expect(await admin.post(`${current}/invitations`, { body: { email: 'Deputy@example.com' } })).toMatchObject(
    lacksPermission,
  );
  expect(await isOpen(invitation)).toBe(true);
  await workspace.owner.ok('DELETE', `${current}/invitations/${invitation.id}`);
  await invite(admin, 'deputy@example.com');
});

test('owners and admins list and revoke everyone’s S3 keys', async () => {
  const workspace = await server.addWorkspace();
  const admin = await workspace.addMember('admin');
  const member = await workspace.addMember('member');
  const { key, s3 } = await connect(server, member);
  await connect(server);
  const query = { all: true };
  expect(await member.get('/api/s3-keys', { query })).toMatchObject(lacksPermission);
  expect((await admin.ok('GET', '/api/s3-keys')).items).toEqual([]);
  expect((await admin.ok('GET', '/api/s3-keys', { query })).items).toMatchObject([
    { id: key.id, owner: { userId: member.userId, email: member.email } },
  ]);
  await admin.ok('DELETE', `/api/s3-keys/${key.id}`);
  expect(await outcomeOf(s3.listBuckets())).toBe('403 InvalidAccessKeyId');
});

test('an invitation says what became of its mail', async () => {
  const { owner } = await server.addWorkspace();
  const newestMail = async () => {
    await server.settle();
    return (await owner.ok('GET', `${current}/invitations`)).items[0].mail;
  };
  mailbox.unknown.add('typo@example.com');
  expect((await invite(owner, 'typo@example.com')).mail).toEqual({ status: 'sending', error: null });
  expect(await newestMail()).toEqual({ status: 'failed', error: expect.stringContaining('550 No such mailbox') });

  mailbox.refusing = true;
  await invite(owner, 'later@example.com');
  expect(await newestMail()).toEqual({ status: 'retrying', error: expect.stringContaining('451 Try later') });
  mailbox.refusing = false;
  await server.advance(minute);
  expect(await newestMail()).toEqual({ status: 'sent', error: null });
  expect(mailbox.to('later@example.com')).toHaveLength(1);
});

test('an upgrade revokes the keys and invitations of those who had already gone', async () => {
  const database = await scratchDatabase(inject('postgresUrl'));
  await database.migrate(realMigrations.filter(({ name }) => name in released));
  await database.sql(`insert into workspaces (id, name, plan, created_at) values ('w', 'W', 'pro', 1)`);
  for (const [index, id] of ['gone', 'here'].entries()) {
    for (const statement of [
      `insert into users (id, email, name, is_operator, created_at) values ('${id}', '${id}', '${id}', 0, 1)`,
      `insert into s3_keys values ('${id}', 'w', '${id}', null, 'Key', '${id}', 'x', 0, 1, null, null)`,
      `insert into invitations values ('${index}a', 'w', 'e', 'e', 'member', 'pending', '${id}', 'Name', 1, 2)`,
      `insert into audit_entries (id, workspace_id, action, user_id, success, metadata, created_at)
        values ('${index}b', 'w', 'workspace.invitation_create', '${id}', 1, '{}', 1)`,
    ])
      await database.sql(statement);
  }
  await database.sql(`insert into members values ('w', 'here', 'owner', 1)`);
  await database.migrate(realMigrations);
  expect(await database.sql('select id from s3_keys where revoked_at is null')).toEqual([{ id: 'here' }]);
  expect(await database.sql('select inviter_id, status from invitations order by id')).toEqual([
    { inviter_id: 'gone', status: 'revoked' },
    { inviter_id: 'here', status: 'pending' },
  ]);
});
