import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { atOnce, behindProxy, newClient, refusal, tally } from '../support/clients.js';
import { day, hour, MiB, minute, oneNodeTest, second, useServer } from '../support/index.js';
import { usePlansFile } from '../support/plans-file.js';

// Each plan has a few low figures, so that a few requests reach it however slow the machine is.
const plans = usePlansFile({
  personal: { burstRequestsPer10Seconds: 3, readRequestsPerMinute: 4, deliveriesPerClientMinute: 2 },
  pro: { readRequestsPerMinute: 3, writeRequestsPerMinute: 2, storageBytes: MiB },
  business: { requestsPerMonth: 4 },
  enterprise: { expensiveOperationsPerMinute: 2, expensiveOperationsPerDay: 3 },
});
const server = useServer({ env: { ...behindProxy, HOLDFAST_PLANS_FILE: plans } });
const current = '/api/workspaces/current';
const keys = `${current}/api-keys`;
const using = (key) => server.anonymous.with({ 'X-API-Key': key, ...newClient() });
const createKey = ({ owner }, more) => owner.post(keys, { body: { name: 'Key', ...more } });
const operate = ({ id }, body) => server.workspace.owner.ok('PATCH', `/api/admin/workspaces/${id}`, { body });
const usageOf = ({ owner }) => owner.ok('GET', `${current}/usage`);
const read = (api, headers) => api.get(current, { headers });

async function startNextMonth() {
  const now = new Date(server.now());
  await server.advance(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1) + hour - now);
  await server.workspace.signInAgain();
}
beforeAll(startNextMonth);

function expectTooMany(answer, code, limit) {
  expect(answer).toMatchObject(
    refusal(429, code, { message: expect.any(String), retryAfter: Number(answer.headers.get('retry-after')) }),
  );
  expect([answer.headers.get('x-ratelimit-limit'), answer.headers.get('x-ratelimit-remaining')]).toEqual([
    String(limit),
    '0',
  ]);
  expect(answer.body.message.retryAfter).toBeGreaterThan(0);
  expect(Number(answer.headers.get('x-ratelimit-reset'))).toBeGreaterThan(server.now() / 1000 - 60);
}

describe('API keys', () => {
  test('a key is shown once, gets the default scopes, and stays listed when revoked', async () => {
    const workspace = await server.addWorkspace();
    const { status, body: created } = await createKey(workspace);
    expect([status, created.scopes, created.expiresAt]).toEqual([201, ['assets:read', 'assets:write'], null]);
    expect(created.key).toMatch(/^hold_/);
    expect(await read(using(created.key))).toMatchObject(
      refusal(403, 'insufficient_scope', { required: 'workspace:read' }),
    );
    for (let again = 0; again < 2; again++)
      expect(await workspace.owner.ok('DELETE', `${keys}/${created.id}`)).toEqual({ revoked: true });
    expect((await read(using(created.key))).body).toMatchObject({ code: 401, message: 'API key expired or revoked' });
    expect((await read(using('hold_guess'))).body).toMatchObject({ code: 401, message: 'Invalid API key' });
    expect((await workspace.owner.ok('GET', keys)).items).toMatchObject([
      { id: created.id, revokedAt: expect.any(String) },
      { revokedAt: null },
    ]);
    expect((await workspace.owner.delete(`${keys}/${randomUUID()}`)).status).toBe(404);
  });

  test('scopes and expiry are checked', async () => {
    const { workspace } = server;
    for (const scopes of [[], ['assets:read', 'root']]) {
      expect(await createKey(workspace, { scopes })).toMatchObject(
        refusal(422, 'invalid_scopes', { allowed: expect.arrayContaining(['analytics:read']) }),
      );
    }
    expect((await createKey(workspace, { scopes: ['assets:read', 'assets:read'] })).body.scopes).toEqual([
      'assets:read',
    ]);
    for (const wrong of [{ expiresInDays: 0 }, { expiresInDays: 366 }, { name: '' }])
      expect((await createKey(workspace, wrong)).status).toBe(400);
  });

  test('the last use is noted at most every five minutes', async () => {
    const { api, owner } = await server.addWorkspace();
    const lastUse = async () => (await owner.ok('GET', keys)).items[0].lastUsedAt;
    const useAfter = (time) =>
      server
        .advance(time)
        .then(() => read(api))
        .then(lastUse);
    expect(await lastUse()).toBeNull();
    const first = await useAfter(0);
    expect(await useAfter(3 * minute)).toBe(first);
    expect((await useAfter(2 * minute)) > first).toBe(true);
  });

  test('fifty at once for the last key slot let one through, and expiry frees the slot', async () => {
    const workspace = await server.addWorkspace({ plan: 'personal' });
    const answers = await atOnce(50, () => createKey(workspace, { expiresInDays: 1 }));
    expect(tally(answers)).toEqual({ 201: 1, api_key_limit_reached: 49 });
    const api = using(answers.find(({ status }) => status === 201).body.key);
    expect((await api.get('/api/assets/')).status).toBe(200);
    await server.advance(day);
    expect((await api.get('/api/assets/')).body).toMatchObject({ code: 401, message: 'API key expired or revoked' });
    expect((await createKey(workspace)).status).toBe(201);
  });
});

describe('entitlement', () => {
  const entitlementOf = ({ owner }) => owner.ok('GET', `${current}/api-entitlement`);

  test('the entry plan has API access, within its figures', async () => {
    const { api } = await server.addWorkspace({ plan: 'hobby' });
    expect(await api.ok('GET', `${current}/api-entitlement`)).toEqual({
      enabled: true,
      reason: null,
      plan: 'hobby',
      billingStatus: 'active',
      currentPeriodEnd: expect.stringMatching(/-01T00:00:00/),
      activeApiKeys: 1,
      limits: {
        readRequestsPerMinute: 120,
        writeRequestsPerMinute: 30,
        burstRequestsPer10Seconds: 30,
        expensiveOperationsPerMinute: 10,
        expensiveOperationsPerDay: 250,
        requestsPerMonth: 50_000,
        activeApiKeys: 1,
        maxUploadBytes: 100 * MiB,
      },
    });
  });

  test.each([
    ['subscription_inactive', { billingStatus: 'past_due' }, { billingStatus: 'active' }],
    ['subscription_inactive', { periodEnd: '2020-01-01' }, { periodEnd: null }],
    ['api_access_disabled', { apiAccess: false }, { apiAccess: true }],
  ])('keys pause with %s after %o, and then work again', async (reason, pause, resume) => {
    const workspace = await server.addWorkspace({ plan: 'enterprise' });
    await operate(workspace, pause);
    expect(await using(workspace.apiKey).get(`${current}/api-entitlement`)).toMatchObject(refusal(403, reason));
    expect(await createKey(workspace)).toMatchObject(refusal(403, reason));
    expect(await entitlementOf(workspace)).toMatchObject({ enabled: false, reason, limits: null, activeApiKeys: 1 });
    expect((await usageOf(workspace)).effectivePlan).toBe(reason === 'subscription_inactive' ? 'hobby' : 'enterprise');
    await operate(workspace, resume);
    expect((await read(workspace.api)).status).toBe(200);
  });

  test("the workspace's own upload limit lowers the plan's, and never raises it", async () => {
    const workspace = await server.addWorkspace({ plan: 'hobby' });
    const bucket = await workspace.addBucket();
    const upload = (size) => workspace.owner.post(`/api/assets/${bucket}/objects/upload-temp`, { query: { size } });
    await operate(workspace, { uploadLimitBytes: 1000 });
    expect(await upload(1001)).toMatchObject(refusal(413, 'upload_size_limit', { limit: 1000 }));
    expect((await upload(1000)).status).toBe(200);
    expect((await entitlementOf(workspace)).limits.maxUploadBytes).toBe(100 * MiB);
    await operate(workspace, { uploadLimitBytes: 500 * MiB });
    expect(await upload(101 * MiB)).toMatchObject(refusal(413, 'upload_size_limit', { limit: 100 * MiB }));
  });

  test('fifty at once for the last megabyte let one through', async () => {
    const workspace = await server.addWorkspace({ plan: 'pro' });
    const body = { bucketId: await workspace.addBucket(), files: [{ filename: 'a.bin', size: MiB }] };
    const answers = await atOnce(50, () => workspace.owner.post('/api/upload-batches', { body }));
    expect(answers.filter(({ status }) => status < 300)).toHaveLength(1);
    expect(answers.filter(({ status }) => status === 413)).toHaveLength(49);
    expect((await usageOf(workspace)).storageBytes).toEqual({ used: 0, reserved: MiB, limit: MiB, resetAt: null });
  });
});

describe('rate limits', () => {
  test("reads and writes have a minute each, shared by a workspace's keys, and come before the scope", async () => {
    const workspace = await server.addWorkspace({ plan: 'pro' });
    const { api } = workspace;
    const narrow = await workspace.addKey(['assets:read']);
    const { headers } = await read(api);
    expect(headers.get('ratelimit')).toMatch(/^limit=3, remaining=2, reset=\d+$/);
    expect(headers.get('ratelimit-policy')).toBe('"api-read";q=3;w=60');
    expect([headers.get('x-ratelimit-limit'), headers.get('x-ratelimit-remaining')]).toEqual(['3', '2']);
    expect(tally(await atOnce(5, () => read(narrow)))).toEqual({ insufficient_scope: 2, api_read_limit_exceeded: 3 });
    expectTooMany(await read(api), 'api_read_limit_exceeded', 3);

    const write = () => api.put('/api/platform/delivery-policy', { body: {} });
    expect(tally(await atOnce(2, write))).toEqual({ 200: 2 });
    expectTooMany(await write(), 'api_write_limit_exceeded', 2);
    expect((await read(workspace.owner)).headers.get('ratelimit')).toBeNull();
    await server.advance(minute);
    expect([(await read(api)).status, (await write()).status]).toEqual([200, 200]);
  });

  test('the burst limit comes first, and what it refuses does not use up the minute', async () => {
    const { api } = await server.addWorkspace({ plan: 'personal' });
    const answers = await atOnce(6, () => read(api));
    expect(tally(answers)).toEqual({ 200: 3, api_burst_limit_exceeded: 3 });
    expectTooMany(
      answers.find(({ status }) => status === 429),
      'api_burst_limit_exceeded',
      3,
    );
    await server.advance(10 * second);
    expect(tally(await atOnce(2, () => read(api)))).toEqual({ 200: 1, api_read_limit_exceeded: 1 });
  });

  oneNodeTest('an Idempotency-Key counts one call once, and opens nothing else', async () => {
    const workspace = await server.addWorkspace({ plan: 'business' });
    const { api } = workspace;
    const once = { 'Idempotency-Key': 'one' };
    expect(tally(await atOnce(3, () => read(api, once)))).toEqual({ 200: 3 });
    expect((await read(api, once)).headers.get('x-ratelimit-remaining')).toBe('5996');
    await api.get('/api/assets/', { headers: once });
    expect((await usageOf(workspace)).apiRequests.used).toBe(2);
    expect(tally(await atOnce(50, () => read(api)))).toEqual({ 200: 2, api_monthly_quota_exceeded: 48 });
    expect((await read(api, once)).status).toBe(200);
    for (let again = 0; again < 2; again++)
      expectTooMany(await read(api, { 'Idempotency-Key': 'two' }), 'api_monthly_quota_exceeded', 4);
  });

  oneNodeTest('a call that is repeated more than twenty times with one Idempotency-Key counts again', async () => {
    const workspace = await server.addWorkspace({ plan: 'business' });
    const repeat = async (times) => tally(await atOnce(times, () => read(workspace.api, { 'Idempotency-Key': 'one' })));
    expect([await repeat(1), await repeat(19)]).toEqual([{ 200: 1 }, { 200: 19 }]);
    expect((await usageOf(workspace)).apiRequests.used).toBe(1);
    expect(await repeat(5)).toEqual({ 200: 3, api_monthly_quota_exceeded: 2 });
  });

  test('monthly and daily counts survive a restart, and end with their periods', async () => {
    const monthly = await server.addWorkspace({ plan: 'business' });
    const daily = await server.addWorkspace({ plan: 'enterprise' });
    const bucket = await daily.addBucket();
    const expensive = () => daily.api.post(`/api/assets/${bucket}/objects/upload-temp`, { query: { size: 1 } });
    expect(tally(await atOnce(2, expensive))).toEqual({ 200: 2 });
    expectTooMany(await expensive(), 'api_expensive_operation_rate_exceeded', 2);
    expect((await daily.api.post('/api/assets/', { body: { name: 'Cheap' } })).status).toBeLessThan(300);
    await server.advance(minute);
    expect((await expensive()).status).toBe(200);
    await atOnce(4, () => read(monthly.api));

    await server.restart();
    expectTooMany(await expensive(), 'api_expensive_operation_limit_exceeded', 3);
    const refused = await read(monthly.api);
    expectTooMany(refused, 'api_monthly_quota_exceeded', 4);
    expect(refused.body.message.resetAt).toBe((await usageOf(monthly)).periodEnd);
    await server.advance(day);
    expect([(await expensive()).status, (await read(monthly.api)).status]).toEqual([200, 429]);
    await startNextMonth();
    expect((await read(monthly.api)).status).toBe(200);
  });

  test('thirty bad keys a minute from one client, whose good keys go on working', async () => {
    const client = using('hold_guess');
    expect(tally(await atOnce(30, () => read(client)))).toEqual({ 401: 30 });
    expectTooMany(await read(client), 'invalid_api_key_attempt_limit_exceeded', 30);
    expect((await read(client, server.workspace.api.headers)).status).toBe(200);
    expect((await read(using('hold_guess'))).status).toBe(401);
  });

  test('paused keys get sixty tries a minute for each client and three hundred for the workspace', async () => {
    const workspace = await server.addWorkspace();
    await operate(workspace, { apiAccess: false });
    for (let count = 0; count < 5; count++) {
      const client = using(workspace.apiKey);
      expect(tally(await atOnce(60, () => read(client)))).toEqual({ api_access_disabled: 60 });
      expectTooMany(await read(client), 'disabled_api_key_attempt_limit_exceeded', 60);
    }
    expectTooMany(await read(using(workspace.apiKey)), 'disabled_api_key_workspace_limit_exceeded', 300);
  });

  test('a session gets sixty writes a minute, except on the plan without limits', async () => {
    const limited = await server.addWorkspace({ plan: 'hobby' });
    const free = await server.addWorkspace();
    const write = ({ owner }) => owner.delete(`${keys}/none`);
    expect(tally(await atOnce(60, () => write(limited)))).toEqual({ 404: 60 });
    expectTooMany(await write(limited), 'rate_limit_exceeded', 60);
    expect((await read(limited.owner)).status).toBe(200);
    expect(tally(await atOnce(61, () => write(free)))).toEqual({ 404: 61 });
  });

  oneNodeTest("a session's downloads are limited for each client", async () => {
    const { owner } = await server.addWorkspace({ plan: 'personal' });
    const headers = newClient();
    expect(tally(await atOnce(3, () => owner.get(`/api/conversions/${randomUUID()}/download`, { headers })))).toEqual({
      404: 2,
      rate_limit_exceeded: 1,
    });
  });
});
