import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { atOnce, newClient, refusal, tally } from '../support/clients.js';
import { day, minute, oneNodeTest, rawRequest, useServer } from '../support/index.js';
import { startNameServer } from '../support/name-server.js';
import { usePlansFile } from '../support/plans-file.js';
import { portSettings } from '../support/ports.js';

const plans = usePlansFile({
  personal: { deliveriesPerClientMinute: 3 },
  pro: { deliveryBytesPerMonth: 10 },
  business: { deliveryBytesPerMonth: 5, deliveryBehavior: 'throttle' },
  enterprise: { apiAccess: false },
});
const names = await startNameServer();
const ports = await portSettings();
afterAll(names.stop);
const server = useServer({
  env: {
    ...ports,
    HOLDFAST_PLANS_FILE: plans,
    HOLDFAST_TRUSTED_PROXIES: '127.0.0.2',
    HOLDFAST_DNS_SERVERS: names.address,
    HOLDFAST_ALLOW_HOSTS: `files.acme.test:${ports.HOLDFAST_DELIVERY_PORT}`,
  },
});

async function withFile(plan) {
  const workspace = await server.addWorkspace({ plan });
  return Object.assign(workspace, await workspace.put(await workspace.addBucket(), 'a.txt', 'hello'));
}

async function visit(url, headers, options) {
  const answer = await rawRequest(url, { headers, ...options });
  return { ...answer, body: answer.status >= 400 ? JSON.parse(answer.text) : answer.text };
}
const throughProxy = (url, headers) => visit(url, headers, { localAddress: '127.0.0.2' });

test('a plan without API access pauses keys with paid_plan_required', async () => {
  const { id, api } = await server.addWorkspace();
  await server.workspace.owner.ok('PATCH', `/api/admin/workspaces/${id}`, { body: { plan: 'enterprise' } });
  expect(await api.get('/api/assets/')).toMatchObject(refusal(403, 'paid_plan_required'));
});

describe('the country policy', () => {
  const path = '/api/platform/delivery-policy';

  test('is checked, tidied and kept among the settings', async () => {
    const { api } = await server.addWorkspace();
    const open = {
      mode: 'all',
      countries: [],
      storageRegion: 'default',
      availableStorageRegions: ['default'],
      trustedProxyConfigured: true,
    };
    expect(await api.ok('GET', path)).toEqual(open);
    for (const countries of [[], ['UK'], ['EU'], ['QQ'], ['USA']])
      expect((await api.put(path, { body: { mode: 'deny', countries } })).status).toBe(422);
    expect((await api.put(path, { body: { countries: Array(250).fill('US') } })).status).toBe(400);
    expect(await api.put(path, { body: { storageRegion: 'mars' } })).toMatchObject(
      refusal(422, 'unsupported_storage_region'),
    );
    const policy = { mode: 'allow', countries: ['DE', 'GB', 'US'] };
    expect(
      await api.ok('PUT', path, {
        body: { mode: 'allow', countries: ['us', 'GB', 'de', 'US'], storageRegion: 'default' },
      }),
    ).toMatchObject(policy);
    expect((await api.ok('GET', '/api/workspaces/current')).settings.deliveryPolicy).toEqual(policy);
    expect(await api.ok('PUT', path, { body: {} })).toEqual(open);
  });

  test.each([
    ['allow', [200, 451]],
    ['deny', [451, 200]],
  ])('%s holds at once, and fails closed', async (mode, expected) => {
    const { api, url, assetId } = await withFile();
    const from = async (country, link = url) =>
      (await throughProxy(link, country && { 'CF-IPCountry': country })).status;
    expect((await visit(url)).status).toBe(200);
    await api.ok('PUT', path, { body: { mode, countries: ['DE'] } });
    expect([await from('de'), await from('FR')]).toEqual(expected);
    expect([await from(), await from('XX'), await from('T1')]).toEqual([451, 451, 451]);
    for (const country of ['DE', 'FR']) {
      expect(await visit(url, { 'CF-IPCountry': country })).toMatchObject({
        status: 451,
        body: { message: expect.stringContaining('region') },
      });
    }
    const { headers } = await throughProxy(url, { 'CF-IPCountry': mode === 'allow' ? 'DE' : 'FR' });
    expect(`${headers['cache-control']} ${headers['cdn-cache-control']}`).not.toContain('public');
    const signed = await api.ok('POST', `/api/assets/${assetId}/signed-url`);
    expect([await from('DE', signed.url), await from('FR', signed.url)]).toEqual(expected);
  });
});

describe('delivery limits', () => {
  oneNodeTest('each client has its own minute, and only a trusted proxy can name the client', async () => {
    const { url } = await withFile('personal');
    expect(tally(await atOnce(5, () => visit(url, newClient())))).toEqual({ 200: 3, rate_limit_exceeded: 2 });
    expect(tally(await atOnce(5, () => throughProxy(url, newClient())))).toEqual({ 200: 5 });
    const forged = (index) => ({ 'X-Forwarded-For': `10.9.9.${index}, 192.0.2.7` });
    expect(tally(await atOnce(5, (index) => throughProxy(url, forged(index))))).toEqual({
      200: 3,
      rate_limit_exceeded: 2,
    });
    await server.advance(minute);
    expect((await visit(url)).status).toBe(200);
  });

  oneNodeTest('a throttled workspace gets sixty requests a minute beyond its allowance', async () => {
    const { url } = await withFile('business');
    await visit(url);
    expect(tally(await atOnce(60, () => visit(url)))).toEqual({ 200: 60 });
    expect(await visit(url)).toMatchObject(refusal(429, 'usage_throttled', { behavior: 'throttle' }));
    await server.advance(minute);
    expect((await visit(url)).status).toBe(200);
  });

  oneNodeTest('delivery stops at the allowance until the next period', async () => {
    const { url, owner } = await withFile('pro');
    expect([(await visit(url)).status, (await visit(url)).status]).toEqual([200, 200]);
    const stopped = {
      ...refusal(429, 'delivery_quota_exceeded', { usage: 10, limit: 10, retryAfter: 3600 }),
      headers: { 'retry-after': '3600', 'x-ratelimit-remaining': '0' },
    };
    expect(await visit(url)).toMatchObject(stopped);
    await server.settle();
    expect(await visit(url)).toMatchObject(stopped);
    expect((await owner.ok('GET', '/api/workspaces/current/usage')).deliveryBytes).toMatchObject({
      used: 10,
      limit: 10,
    });
    await server.advance(31 * day);
    expect((await visit(url)).status).toBe(200);
  });
});

describe('delivery domains', () => {
  const path = '/api/platform/domains';
  const add = ({ api }, hostname) => api.post(path, { body: { hostname } });
  const verify = ({ api }, { id }) => api.post(`${path}/${id}/verify`);
  const asked = async (domain) => (await server.anonymous.get('/api/public/domains/ask', { query: { domain } })).status;
  const publish = ({ verification: { name, value } }) =>
    Object.assign(names.zone, { [name]: { TXT: ['other', [value.slice(0, 9), value.slice(9)]] } });
  let acme;
  let rival;

  beforeAll(async () => {
    [acme, rival] = [await withFile(), await withFile()];
  });

  test.each([
    'https://a.acme.test',
    'a.acme.test/x',
    'a.acme.test:80',
    '192.0.2.1',
    '[::1]',
    'acme',
    '*.acme.test',
    'a b.test',
    'cdn.localhost',
    '',
  ])('"%s" is refused', async (hostname) => {
    expect(await add(acme, hostname)).toMatchObject(refusal(422, 'invalid_delivery_domain'));
  });

  test('a domain is pending, then verified, then ready, and serves its own workspace only', async () => {
    const { status, body: domain } = await add(acme, ' Files.Acme.test. ');
    expect([status, domain]).toMatchObject([
      201,
      {
        hostname: 'files.acme.test',
        status: 'pending',
        edgeStatus: 'waiting_for_ownership',
        cnameTarget: 'localhost',
        deliveryReady: false,
      },
    ]);
    expect(await add(rival, 'files.acme.test')).toMatchObject(refusal(409, 'delivery_domain_claimed'));
    const pending = refusal(409, 'domain_verification_pending', { verification: domain.verification });
    expect(await verify(acme, domain)).toMatchObject(pending);
    names.zone[domain.verification.name] = { TXT: ['holdfast-verification=wrong'] };
    expect(await verify(acme, domain)).toMatchObject(pending);
    expect(await asked(domain.hostname)).toBe(404);

    publish(domain);
    expect((await verify(acme, domain)).body).toMatchObject({
      status: 'verified',
      verifiedAt: expect.any(String),
      edgeStatus: 'manual_setup_required',
      edgeError: expect.stringContaining('does not resolve'),
      deliveryReady: false,
    });
    expect(await asked(domain.hostname)).toBe(200);
    names.zone[domain.hostname] = { A: ['127.0.0.1'] };
    await server.advance(5 * minute);
    expect((await acme.api.ok('GET', path)).items).toMatchObject([
      { edgeStatus: 'active', edgeError: null, deliveryReady: true },
    ]);

    expect((await visit(rival.url)).status).toBe(200);
    for (const origin of [server.deliveryUrl, server.baseUrl]) {
      const statusOf = async (target) => (await visit(origin + target, { Host: 'FILES.acme.test.:443' })).status;
      expect(
        await Promise.all([`/a/${acme.assetId}`, `/a/${rival.assetId}`, '/api/server', '/'].map(statusOf)),
      ).toEqual([200, 404, 404, 404]);
    }

    expect((await acme.api.delete(`${path}/${domain.id}`)).status).toBe(204);
    expect(await asked(domain.hostname)).toBe(404);
    const claimed = (await add(rival, domain.hostname)).body;
    expect((await verify(rival, claimed)).status).toBe(409);
  });

  test('a name in another script is stored as browsers send it, and the check keeps to the guard', async () => {
    const domain = (await add(acme, 'bücher.acme.test')).body;
    expect(domain.hostname).toBe('xn--bcher-kva.acme.test');
    publish(domain);
    names.zone[domain.hostname] = { A: ['127.0.0.1'] };
    expect((await verify(acme, domain)).body).toMatchObject({
      status: 'verified',
      deliveryReady: false,
      edgeError: expect.stringContaining('standard port'),
    });
  });

  test('the operator releases a verified name, which the next workspace must verify afresh', async () => {
    const domain = (await add(rival, 'verkäuflich.acme.test')).body;
    publish(domain);
    expect((await verify(rival, domain)).body.status).toBe('verified');
    const { stdout } = await server.cli(['admin', 'release-domain', 'Verkäuflich.acme.test.', '--json']);
    expect(JSON.parse(stdout)).toEqual({ hostname: domain.hostname, workspaceId: rival.id });
    await expect.poll(() => asked(domain.hostname)).toBe(404);
    expect((await verify(acme, (await add(acme, domain.hostname)).body)).status).toBe(409);

    await server.workspace.signInAgain();
    const release = (hostname) => server.workspace.owner.delete(`/api/admin/domains/${hostname}`);
    expect((await release(domain.hostname)).body).toEqual({ hostname: domain.hostname, workspaceId: acme.id });
    expect((await release(domain.hostname)).status).toBe(404);
    expect(await release('192.0.2.1')).toMatchObject(refusal(422, 'invalid_delivery_domain'));
  });

  test('a name that is still unverified after a week goes to the next workspace that adds it', async () => {
    const idle = (await add(rival, 'idle.acme.test')).body;
    const proven = (await add(rival, 'proven.acme.test')).body;
    publish(proven);
    expect((await verify(rival, proven)).body.status).toBe('verified');
    const claimed = refusal(409, 'delivery_domain_claimed');
    await server.advance(6 * day);
    expect(await add(acme, idle.hostname)).toMatchObject(claimed);
    await server.advance(day);
    expect(await add(rival, idle.hostname)).toMatchObject(claimed);
    expect(await add(acme, proven.hostname)).toMatchObject(claimed);
    expect((await add(acme, idle.hostname)).status).toBe(201);
    publish(idle);
    expect((await verify(rival, idle)).status).toBe(404);
  });
});
