import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { atOnce, refusal, tally } from '../support/clients.js';
import { day, hour, password, useServer } from '../support/index.js';

const server = useServer();
const current = '/api/workspaces/current';
const anywhere = (session) => server.anonymous.with({ Authorization: session.headers.Authorization });
const invite = (session, email, more) => session.post(`${current}/invitations`, { body: { email, ...more } });
const rolesIn = async ({ api }) => (await api.ok('GET', `${current}/members`)).items.map(({ role }) => role);
const lacksPermission = refusal(403, 'insufficient_workspace_permission');

describe('workspaces', () => {
  test('a person sees theirs by name and must choose among several; a key sees its own', async () => {
    const workspace = await server.addWorkspace({ name: 'beta' });
    await workspace.addBucket();
    const person = anywhere(workspace.owner);
    expect(await person.ok('GET', current)).toMatchObject({
      role: 'owner',
      bucketCount: 0,
      permissions: expect.arrayContaining(['billing:manage']),
    });
    for (const name of ['Gamma', 'Alpha']) {
      expect(await person.post('/api/workspaces', { body: { name } })).toMatchObject({
        status: 201,
        body: { plan: 'hobby', role: 'owner', billingStatus: 'active' },
      });
    }
    const { items } = await person.ok('GET', '/api/workspaces');
    expect(items.map(({ name, bucketCount }) => `${name} ${bucketCount}`)).toEqual(['Alpha 0', 'beta 1', 'Gamma 0']);
    expect(await person.get(current)).toMatchObject(refusal(400, 'workspace_required'));
    expect((await workspace.api.ok('GET', '/api/workspaces')).items).toMatchObject([
      { id: workspace.id, role: 'api_key', permissions: [], bucketCount: 1 },
    ]);
    expect((await workspace.api.get(current, { headers: person.headers })).status).toBe(400);
    expect((await workspace.api.get(current, { headers: { 'X-Workspace-Id': workspace.id } })).status).toBe(200);
    for (const name of ['', 'x'.repeat(201)])
      expect((await person.post('/api/workspaces', { body: { name } })).status).toBe(400);
  });

  test('only the operator chooses a plan, and anyone else owns a hundred at most', async () => {
    const body = { name: 'Big', plan: 'business' };
    const { owner, ownerId } = await server.addWorkspace();
    expect((await owner.post('/api/workspaces', { body })).status).toBe(403);
    expect((await server.workspace.owner.ok('POST', '/api/workspaces', { body })).plan).toBe('business');
    await atOnce(98, () => server.order('addWorkspace', { name: 'More', plan: 'hobby', ownerId }));
    expect(tally(await atOnce(3, () => owner.post('/api/workspaces', { body: { name: 'Last' } })))).toEqual({
      201: 1,
      feature_limit_reached: 2,
    });
  });

  test('a change keeps the settings that it leaves out, and refuses unknown ones', async () => {
    const { owner } = await server.addWorkspace();
    const change = (body) => owner.patch(current, { body });
    expect((await change({})).body.settings).toEqual({
      defaultVisibility: 'private',
      requireCleanDelivery: true,
      accentTheme: 'default',
    });
    await change({ settings: { accentTheme: 'iris' } });
    await change({ name: 'Renamed', settings: { defaultVisibility: 'public' } });
    expect(await change({ name: 'No', settings: { deliveryPolicy: {}, colour: 1 } })).toMatchObject(
      refusal(422, 'invalid_settings', { invalid: ['deliveryPolicy', 'colour'] }),
    );
    expect((await change({ settings: { accentTheme: 'pink' } })).status).toBe(400);
    expect(await owner.ok('GET', current)).toMatchObject({
      name: 'Renamed',
      settings: { defaultVisibility: 'public', accentTheme: 'iris' },
    });
  });

  test('deleting one ends its links, keys and members at once, and then removes every row and blob', async () => {
    const workspace = await server.addWorkspace({ name: 'Doomed' });
    const { owner, api, id } = workspace;
    const bucket = await workspace.addBucket({ slug: 'doomed' });
    const member = await workspace.addMember('member');
    const { url } = await workspace.put(bucket, 'a/b.txt', 'gone soon');
    await api.ok('POST', '/api/upload-batches', {
      body: { bucketId: bucket, files: [{ filename: 'c.txt', size: 1 }] },
    });
    await workspace.put(await workspace.addBucket(), 'd.txt', 'in a second bucket');
    const { token } = (await invite(owner, 'late@example.com')).body;
    const remove = (name) => owner.delete(current, { body: { name } });
    expect(await remove('Doomed')).toMatchObject(refusal(409, 'last_workspace'));
    const next = await owner.ok('POST', '/api/workspaces', { body: { name: 'Next' } });
    expect((await remove('doomed')).status).toBe(422);
    expect((await fetch(url)).status).toBe(200);

    expect((await remove('Doomed')).body).toEqual({ deleted: true, nextWorkspaceId: next.id });
    expect((await fetch(url)).status).toBe(404);
    expect((await api.get(current)).status).toBe(401);
    expect((await member.get(current)).status).toBe(403);
    expect((await server.anonymous.get(`/api/workspaces/invitations/${token}`)).status).toBe(404);
    await server.workspace.addBucket({ slug: 'doomed' });

    await server.settle();
    expect(await server.sql(`select id from workspaces where id = '${id}'`)).toEqual([]);
    await server.advance(hour);
    await server.advance(hour);
    expect(await server.sql('select id from blobs')).toEqual([]);
  });

  test('of two deletions at once, the one that would leave nothing is refused', async () => {
    const { owner, id } = await server.addWorkspace({ name: 'Twin' });
    const twin = await owner.ok('POST', '/api/workspaces', { body: { name: 'Twin' } });
    const remove = (chosen) => owner.delete(current, { body: { name: 'Twin' }, headers: { 'X-Workspace-Id': chosen } });
    expect(tally(await Promise.all([id, twin.id].map(remove)))).toEqual({ 200: 1, last_workspace: 1 });
  });
});

describe('members', () => {
  test('admins manage members and viewers, and only the owner manages admins', async () => {
    const workspace = await server.addWorkspace();
    const admin = await workspace.addMember('admin');
    const peer = await workspace.addMember('admin');
    const member = await workspace.addMember('member');
    const setRole = (session, userId, role) => session.patch(`${current}/members/${userId}`, { body: { role } });
    const remove = (session, userId) => session.delete(`${current}/members/${userId}`);

    expect((await setRole(admin, member.userId, 'viewer')).body).toMatchObject({
      userId: member.userId,
      email: member.email,
      role: 'viewer',
      avatarUrl: null,
    });
    expect((await member.post('/api/assets/', { body: { name: 'B' } })).body.message).toMatchObject({
      permission: 'assets:write',
      role: 'viewer',
    });
    expect(await setRole(admin, member.userId, 'admin')).toMatchObject(lacksPermission);
    expect(await setRole(admin, peer.userId, 'member')).toMatchObject(lacksPermission);
    expect(await remove(admin, peer.userId)).toMatchObject(lacksPermission);
    expect((await setRole(workspace.owner, member.userId, 'owner')).status).toBe(400);
    for (const session of [admin, workspace.owner]) {
      expect((await setRole(session, workspace.ownerId, 'member')).status).toBe(409);
      expect((await remove(session, workspace.ownerId)).status).toBe(409);
    }
    expect((await remove(admin, randomUUID())).status).toBe(404);

    expect((await remove(admin, member.userId)).body).toEqual({ removed: true });
    expect((await member.get(current)).status).toBe(403);
    await remove(workspace.owner, peer.userId);
    expect((await workspace.owner.post(`${current}/leave`)).status).toBe(409);
    const { key } = await admin.ok('POST', `${current}/api-keys`, { body: { name: 'Outlives its maker' } });
    await admin.ok('POST', `${current}/leave`);
    expect(await rolesIn(workspace)).toEqual(['owner']);
    expect((await server.anonymous.with({ 'X-API-Key': key }).get('/api/assets/')).status).toBe(200);
  });

  test('ids in a path may be in capitals', async () => {
    const { owner } = await server.addWorkspace();
    const [{ id }] = (await owner.ok('GET', `${current}/api-keys`)).items;
    expect((await owner.delete(`${current}/api-keys/${id.toUpperCase()}`)).body).toEqual({ revoked: true });
  });

  test('ownership passes to exactly one member, and the old owner becomes an admin', async () => {
    const workspace = await server.addWorkspace();
    const heirs = [await workspace.addMember('viewer'), await workspace.addMember('viewer')];
    const transfer = (userId) => workspace.owner.post(`${current}/ownership`, { body: { userId } });
    expect((await transfer(server.workspace.ownerId)).status).toBe(404);
    expect((await transfer(workspace.ownerId)).status).toBe(409);
    const answers = await Promise.all(heirs.map(({ userId }) => transfer(userId)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 403]);
    const winner = answers.findIndex(({ status }) => status === 200);
    expect(answers[winner].body).toEqual({ transferred: true, ownerUserId: heirs[winner].userId });
    expect(await rolesIn(workspace)).toEqual([
      'admin',
      ...heirs.map((_, index) => (index === winner ? 'owner' : 'viewer')),
    ]);
  });
});

describe('invitations', () => {
  const statusesIn = async ({ owner }) =>
    (await owner.ok('GET', `${current}/invitations`)).items.map(({ status }) => status);

  test('without mail or open sign-up, strangers can neither register nor ask for a reset', async () => {
    const body = { email: 'new@example.com', password, name: 'New' };
    expect(await server.anonymous.post('/api/auth/register', { body })).toMatchObject(
      refusal(403, 'invitation_required'),
    );
    expect((await server.anonymous.post('/api/auth/password-reset', { body })).status).toBe(503);
    const { token } = (await invite(server.workspace.owner, body.email)).body;
    expect(
      (await server.anonymous.post('/api/auth/register', { body: { ...body, invitationToken: token } })).status,
    ).toBe(201);
  });

  test('only the invited address accepts, once, and gets the invited role', async () => {
    const workspace = await server.addWorkspace({ name: 'Studio' });
    const guest = await server.addWorkspace();
    const created = (await invite(workspace.owner, guest.ownerEmail.toUpperCase(), { role: 'viewer' })).body;
    expect(created.acceptPath).toBe(`/api/workspaces/invitations/${created.token}/accept`);
    expect(Date.parse(`${created.expiresAt}Z`) - Date.parse(`${created.createdAt}Z`)).toBe(7 * day);
    expect(await server.anonymous.ok('GET', `/api/workspaces/invitations/${created.token}`)).toMatchObject({
      workspaceName: 'Studio',
      role: 'viewer',
    });
    expect((await server.workspace.owner.post(created.acceptPath)).status).toBe(403);

    const answers = await atOnce(5, () => guest.owner.post(created.acceptPath));
    expect(tally(answers)).toEqual({ 200: 1, 404: 4 });
    expect(answers.map(({ body }) => body)).toContainEqual({
      accepted: true,
      workspaceId: workspace.id,
      role: 'viewer',
    });
    expect(await rolesIn(workspace)).toEqual(['owner', 'viewer']);
    expect(await statusesIn(workspace)).toEqual(['accepted']);
    expect((await invite(workspace.owner, guest.ownerEmail)).status).toBe(409);
    expect((await workspace.owner.delete(`${current}/invitations/${created.id}`)).status).toBe(409);
  });

  test('only the owner invites an admin, for one to thirty days', async () => {
    const workspace = await server.addWorkspace();
    const admin = await workspace.addMember('admin');
    expect(await invite(admin, 'a@example.com', { role: 'admin' })).toMatchObject(lacksPermission);
    expect((await invite(admin, 'a@example.com')).body.role).toBe('member');
    expect((await invite(workspace.owner, 'b@example.com', { role: 'admin', expiresInDays: 30 })).status).toBe(201);
    for (const expiresInDays of [0, 31])
      expect((await invite(admin, 'c@example.com', { expiresInDays })).status).toBe(400);
  });

  test('fifty at once for the last seat let one through', async () => {
    const { owner } = await server.addWorkspace({ plan: 'hobby' });
    expect(tally(await atOnce(50, (index) => invite(owner, `${index}@example.com`)))).toEqual({
      201: 1,
      seat_limit_reached: 49,
    });
  });

  test('a seat is held until its invitation is replaced, revoked or expired', async () => {
    const workspace = await server.addWorkspace({ plan: 'hobby' });
    const guest = await server.addWorkspace();
    const { owner } = workspace;
    const first = (await invite(owner, guest.ownerEmail)).body;
    expect(await invite(owner, 'other@example.com')).toMatchObject(
      refusal(409, 'seat_limit_reached', {
        resource: 'seats',
        usage: 1,
        reserved: 1,
        requested: 1,
        limit: 2,
        resetAt: null,
        behavior: 'hard_stop',
        upgrade: { recommendedPlan: 'personal' },
      }),
    );
    const second = (await invite(owner, guest.ownerEmail)).body;
    expect((await guest.owner.post(first.acceptPath)).status).toBe(404);
    expect(await owner.ok('DELETE', `${current}/invitations/${second.id}`)).toEqual({ revoked: true });
    expect((await guest.owner.post(second.acceptPath)).status).toBe(404);

    const third = (await invite(owner, guest.ownerEmail, { expiresInDays: 1 })).body;
    await server.advance(day);
    expect((await guest.owner.post(third.acceptPath)).status).toBe(410);
    expect((await invite(owner, 'other@example.com')).status).toBe(201);
    expect(await statusesIn(workspace)).toEqual(['pending', 'expired', 'revoked', 'revoked']);
  });
});
