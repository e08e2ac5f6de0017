import { afterAll, expect, test } from 'vitest';
import { behindProxy, newClient, refusal } from '../support/clients.js';
import { client, startIdentityProvider, Visitor } from '../support/identity-provider.js';
import { day, minute, password, useServer } from '../support/index.js';
import { portSettings } from '../support/ports.js';
import { enrol } from '../support/two-factor.js';

const path = '/api/platform/sso';
const current = '/api/workspaces/current';
const callbackPath = '/api/platform/sso/callback';
const ports = await portSettings();
const redirectUri = `http://localhost:${ports.HOLDFAST_PORT}${callbackPath}`;
const idp = await startIdentityProvider(redirectUri);
// It differs as real ones do: a slash ends its issuer, it takes Basic authentication only, and claims come in the ID token.
const other = await startIdentityProvider(redirectUri, {
  slash: '/',
  options: { clientAuthMethods: ['client_secret_basic'], conformIdTokenClaims: false },
});
afterAll(() => [idp, other].forEach(({ stop }) => void stop()));
const server = useServer({
  env: { ...ports, ...behindProxy, HOLDFAST_SIGNUP: 'open', HOLDFAST_ALLOW_HOSTS: `${idp.host},${other.host}` },
});

const configure = (session, more) =>
  session.put(path, { body: { issuer: idp.issuer, ...client, emailDomains: ['example.com'], enabled: true, ...more } });
const person = (email, more) => ({ sub: `id of ${email}`, email, email_verified: true, ...more });
const startUrl = ({ id }) => `${server.baseUrl}/api/platform/sso/start/${id}`;
const sessionOf = ({ token }) => server.anonymous.with({ Authorization: `Bearer ${token}`, ...newClient() });
const whoIs = (result) => sessionOf(result).ok('GET', '/api/auth/me');

async function withSso(options, more) {
  const workspace = await server.addWorkspace(options);
  expect((await configure(workspace.owner, more)).status).toBe(200);
  return workspace;
}

function signIn(url, claims, visitor = new Visitor(newClient())) {
  idp.person = other.person = claims;
  return visitor.signIn(url);
}

async function link(session, claims) {
  const visitor = new Visitor(newClient());
  const { url } = await (
    await visitor.fetch(`${server.baseUrl}${path}/link`, { method: 'POST', headers: session.headers })
  ).json();
  return signIn(url, claims, visitor);
}

test('it needs the plan and sound details, and never gives the secret back', async () => {
  const small = await server.addWorkspace({ plan: 'pro' });
  const { owner } = await server.addWorkspace({ plan: 'business' });
  expect(await small.owner.ok('GET', path)).toEqual({ configured: false, available: false });
  expect(await configure(small.owner)).toMatchObject(refusal(403, 'business_plan_required'));
  expect(await owner.ok('GET', path)).toEqual({ configured: false, available: true });
  const wrong = [
    { issuer: 'nonsense' },
    { issuer: server.baseUrl },
    { issuer: `${idp.issuer}/.well-known/openid-configuration` },
    { issuer: `${idp.issuer}\\.well-known\\openid-configuration` },
    { issuer: `${idp.issuer}/.well-\tknown/openid-configuration` },
    { clientSecret: undefined },
    { emailDomains: ['a@example.com'] },
  ];
  for (const details of wrong)
    expect(await configure(owner, details)).toMatchObject(refusal(422, 'invalid_sso_configuration'));
  for (const details of [{ clientSecret: 'short' }, { emailDomains: [] }, { emailDomains: Array(26).fill('a.test') }])
    expect((await configure(owner, details)).status).toBe(400);

  const { body } = await configure(owner, { emailDomains: ['@Example.com', 'example.com'], enabled: undefined });
  expect(body).toMatchObject({
    configured: true,
    emailDomains: ['example.com'],
    enabled: false,
    enforce: false,
    testedAt: null,
    callbackPath,
  });
  expect(JSON.stringify([body, await server.sql('select * from sso_configurations')])).not.toContain(
    client.clientSecret,
  );
  expect((await server.anonymous.get(body.startPath, { headers: newClient() })).status).toBe(404);
});

test('its sessions need no second factor, and reach neither password sessions nor two-factor settings', async () => {
  const workspace = await withSso();
  const { owner } = workspace;
  await enrol(server, owner);
  await owner.ok('PATCH', current, { body: { settings: { requireTwoFactor: true } } });
  expect((await sessionOf(await signIn(startUrl(workspace), person('joiner@example.com'))).get(current)).status).toBe(
    200,
  );

  const linked = sessionOf(await link(owner, person(workspace.ownerEmail)));
  expect((await linked.ok('GET', '/api/auth/sessions')).items).toMatchObject([{ method: 'sso', isCurrent: true }]);
  const [own] = (await owner.ok('GET', '/api/auth/sessions')).items;
  expect((await linked.delete(`/api/auth/sessions/${own.id}`)).status).toBe(404);
  expect(await linked.ok('DELETE', '/api/auth/sessions')).toEqual({ ended: 0 });
  for (const step of ['setup', 'enable', 'recovery-codes', 'disable']) {
    expect(await linked.post(`/api/auth/two-factor/${step}`, { body: { password, code: '123456' } })).toMatchObject(
      refusal(403, 'password_session_required'),
    );
  }
});

test('enforcement follows a test, binds people but not keys, and ends when it is turned off', async () => {
  const workspace = await withSso();
  const { owner, api, id } = workspace;
  const member = await workspace.addMember('viewer');
  expect(await configure(owner, { enforce: true })).toMatchObject(refusal(409, 'sso_test_required'));

  const tested = await signIn(server.baseUrl + (await owner.ok('GET', path)).startPath, person(workspace.ownerEmail));
  expect(await whoIs(tested)).toMatchObject({ id: workspace.ownerId, ssoWorkspaceId: id });
  expect((await configure(owner, { enforce: true, clientSecret: undefined })).body).toMatchObject({
    enforce: true,
    testedAt: expect.any(String),
    startPath: `${path}/start/${id}`,
  });
  for (const session of [owner, member])
    expect(await session.get('/api/assets/')).toMatchObject(
      refusal(403, 'sso_required', { ssoUrl: startUrl(workspace) }),
    );
  expect((await api.get('/api/assets/')).status).toBe(200);

  expect((await signIn(startUrl(workspace), person(member.email))).error).toMatch(
    /Sign in with your password, then link/,
  );
  await link(member, person('another-address@example.com'));
  const again = await signIn(startUrl(workspace), person('another-address@example.com'));
  expect((await sessionOf(again).ok('GET', current)).role).toBe('viewer');

  const insider = sessionOf(tested);
  for (const change of [
    { clientId: 'new' },
    { clientSecret: 'a new secret' },
    { issuer: other.issuer },
    { emailDomains: ['b.test'] },
  ]) {
    expect(await configure(insider, { enforce: true, ...change })).toMatchObject(refusal(409, 'sso_test_required'));
  }
  expect((await configure(insider, { enabled: false, enforce: true })).body).toMatchObject({
    enabled: false,
    enforce: false,
    testedAt: expect.any(String),
  });
  expect((await sessionOf(again).get(current)).status).toBe(401);
  expect((await insider.get(current)).status).toBe(200);
  expect((await configure(owner, { clientId: 'new' })).body.testedAt).toBeNull();
});

test('the operator lifts enforcement for a workspace that is locked out', async () => {
  const workspace = await withSso();
  await signIn(startUrl(workspace), person('tester@example.com'));
  const lifts = [
    () => server.workspace.owner.ok('DELETE', `/api/admin/workspaces/${workspace.id}/sso-enforcement`),
    () => server.cli(['admin', 'lift-sso', workspace.id]),
  ];
  for (const lift of lifts) {
    await configure(workspace.owner, { enforce: true });
    expect((await workspace.owner.get(path)).status).toBe(403);
    await lift();
    expect(await workspace.owner.ok('GET', path)).toMatchObject({ enabled: true, enforce: false });
  }
});

test('a newcomer joins as a member if a seat is free, and is known by subject from then on', async () => {
  const workspace = await withSso({}, { issuer: other.issuer });
  await server.workspace.owner.ok('PATCH', `/api/admin/workspaces/${workspace.id}`, { body: { plan: 'hobby' } });
  await workspace.owner.ok('POST', `${current}/invitations`, { body: { email: 'ann@example.com', role: 'admin' } });
  expect((await signIn(startUrl(workspace), person('ben@example.com'))).error).toMatch(/seats/);

  const first = await signIn(startUrl(workspace), person('Ann@example.com', { name: 'Ann Lee' }));
  const ann = await whoIs(first);
  expect([ann.name, (await sessionOf(first).ok('GET', current)).role]).toEqual(['Ann Lee', 'member']);
  expect(
    (await whoIs(await signIn(startUrl(workspace), person('Ann@example.com', { email: 'married@example.com' })))).id,
  ).toBe(ann.id);
  expect((await signIn(startUrl(workspace), person('ann@example.com', { sub: 'someone else' }))).error).toMatch(
    /already a member/,
  );
  await workspace.owner.ok('DELETE', `${current}/members/${ann.id}`);
  expect((await sessionOf(first).get('/api/auth/me')).status).toBe(401);
});

test('an address must be verified and on a listed domain', async () => {
  const workspace = await withSso();
  const outcome = async (email, claims) => (await signIn(startUrl(workspace), person(email, claims))).error ?? 'in';
  const unmarked = { email_verified: undefined };
  expect(await outcome('a@example.com.evil.test')).toMatch(/not on a domain/);
  expect(await outcome('a@example.com', { email: undefined })).toMatch(/no email address/);
  expect(await outcome('a@example.com', { email_verified: false, xms_edov: true })).toMatch(/not verified/);
  expect(await outcome('a@example.com', unmarked)).toMatch(/not verified/);
  expect((await workspace.owner.ok('GET', path)).testedAt).toBeNull();
  expect(await outcome('a@example.com', { ...unmarked, xms_edov: true })).toBe('in');
  await configure(workspace.owner, { trustEmail: true });
  expect(await outcome('b@example.com', unmarked)).toBe('in');
  expect(await outcome('c@example.com', { email_verified: 'false' })).toMatch(/not verified/);
});

test("a provider that claims someone else's address gains nothing outside its workspace", async () => {
  const workspace = await withSso();
  const victim = server.workspace;
  const { acceptPath } = await victim.owner.ok('POST', `${current}/invitations`, {
    body: { email: 'future@example.com' },
  });
  const result = await signIn(startUrl(workspace), person(victim.ownerEmail));
  const session = sessionOf(result);
  expect(await whoIs(result)).toMatchObject({ isOperator: false, id: expect.not.stringContaining(victim.ownerId) });
  expect((await session.ok('GET', '/api/workspaces')).items).toMatchObject([{ id: workspace.id }]);
  expect((await session.get(current, { headers: { 'X-Workspace-Id': victim.id } })).status).toBe(403);

  const future = sessionOf(await signIn(startUrl(workspace), person('future@example.com')));
  expect(await future.post(acceptPath)).toMatchObject(refusal(403, 'password_session_required'));
  const registration = { body: { email: 'future@example.com', password, name: 'Real' }, headers: newClient() };
  const real = await server.anonymous.ok('POST', '/api/auth/register', registration);
  expect((await sessionOf({ token: real.accessToken }).post(acceptPath)).status).toBe(200);
});

test('even a linked session opens one workspace, and cannot touch the account or the admin routes', async () => {
  const operator = server.workspace;
  const { id } = await operator.owner.ok('POST', '/api/workspaces', { body: { name: 'Second', plan: 'business' } });
  const inSecond = operator.owner.with({ 'X-Workspace-Id': id });
  await configure(inSecond);
  const session = sessionOf(await link(inSecond, person('op@example.com')));
  expect(await session.ok('GET', current)).toMatchObject({ id, role: 'owner' });
  expect((await session.ok('GET', '/api/workspaces')).items).toMatchObject([{ id }]);
  expect((await session.get(current, { headers: { 'X-Workspace-Id': operator.id } })).status).toBe(403);
  expect((await session.get('/api/admin/users')).status).toBe(403);
  const body = { name: 'Second', currentPassword: password, newPassword: password, userId: operator.ownerId };
  for (const route of [
    'POST /api/workspaces',
    'PATCH /api/auth/me',
    'POST /api/auth/password',
    `DELETE ${current}`,
    `POST ${current}/ownership`,
    `POST ${path}/link`,
  ]) {
    expect(await session.request(...route.split(' '), { body }), route).toMatchObject(
      refusal(403, 'password_session_required'),
    );
  }
});

test("an admin's provider that claims the owner's address or subject does not become the owner", async () => {
  const workspace = await withSso();
  const admin = await workspace.addMember('admin');
  const owner = person(workspace.ownerEmail);
  const ownersTestPath = (await workspace.owner.ok('GET', path)).startPath;
  await link(workspace.owner, owner);
  const { startPath } = (await configure(admin, { issuer: other.issuer })).body;
  for (const start of [startUrl(workspace), server.baseUrl + startPath, server.baseUrl + ownersTestPath]) {
    expect(await signIn(start, owner)).toEqual({ error: expect.stringContaining('already a member') });
  }
  expect((await whoIs(await link(admin, owner))).id).toBe(admin.userId);
});

test('a test link that is passed on does not give away the account that read it', async () => {
  const workspace = await withSso();
  const colleague = await signIn(
    server.baseUrl + (await workspace.owner.ok('GET', path)).startPath,
    person('colleague@example.com'),
  );
  expect((await sessionOf(colleague).ok('GET', current)).role).toBe('member');
  expect((await link(workspace.owner, person('colleague@example.com'))).error).toMatch(/belongs to another member/);
});

test("a provider's failures are named", async () => {
  const workspace = await withSso({}, { clientSecret: 'not the secret' });
  expect((await signIn(startUrl(workspace), null)).error).toMatch(/The person said no/);
  expect((await signIn(startUrl(workspace), person('a@example.com'))).error).toMatch(/client authentication failed/);
  await expect.poll(() => server.log).toMatch(/"client":.*client authentication failed.*"single sign-on failed"/);
  await configure(workspace.owner, { issuer: `${idp.issuer}/missing` });
  expect((await server.anonymous.get(startUrl(workspace), { headers: newClient() })).status).toBe(502);
  expect((await signIn(startUrl(workspace), null)).error).toMatch(/identity provider failed/);
});

test('an answer counts once, in the browser that asked, for ten minutes; its session lasts a day', async () => {
  const workspace = await withSso();
  idp.person = person('a@example.com');
  const begin = async (visitor = new Visitor(newClient())) => [
    visitor,
    await visitor.followUntil(startUrl(workspace), callbackPath),
  ];
  const startAgain = { error: expect.stringMatching(/Start (it )?again/) };
  const [visitor, answer] = await begin();
  const [slow, lateAnswer] = await begin();
  const [overtaken, staleAnswer] = await begin();
  expect(await slow.signIn(answer)).toEqual(startAgain);
  const session = sessionOf(await visitor.signIn(answer));
  expect((await session.get(current)).status).toBe(200);
  expect(await visitor.signIn(answer)).toEqual(startAgain);
  await configure(workspace.owner, { emailDomains: ['example.com', 'b.test'] });
  expect((await overtaken.signIn(staleAnswer)).error).toMatch(/just changed/);
  await server.advance(10 * minute);
  expect((await slow.signIn(lateAnswer)).error).toMatch(/took too long/);
  await server.advance(day);
  expect((await session.get(current)).status).toBe(401);
});
