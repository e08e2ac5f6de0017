// Walks every route of the OpenAPI document, so a new route is audited without a line here.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildRequest, send, slotsOf } from '../support/audit/requests.js';
import { dump, idsFor, idsIn, requiredFrom, seedWorkspace } from '../support/audit/seed-workspace.js';
import { behindProxy, newClient } from '../support/clients.js';
import { useServer } from '../support/index.js';
import { startNameServer } from '../support/name-server.js';
import { documentedOperations } from '../support/openapi-check.js';
import { startReceiver } from '../support/receiver.js';

const receiver = await startReceiver();
const names = await startNameServer();
afterAll(() => [receiver, names].forEach(({ stop }) => void stop()));
const site = receiver.urlOf('/');
const server = useServer({
  env: { ...behindProxy, HOLDFAST_ALLOW_HOSTS: receiver.host, HOLDFAST_DNS_SERVERS: names.address },
});

const scopes = ['assets:read', 'assets:write', 'analytics:read', 'workspace:read', 'workspace:admin'];
const roles = ['viewer', 'member', 'admin', 'owner'];
const leastRole = {
  'assets:write': 'member',
  'conversions:run': 'member',
  'workspace:admin': 'admin',
  'workspace:own': 'owner',
  'billing:manage': 'owner',
};
const endsTheCaller = /\/(logout|leave)$/;

let all;
let guarded;
beforeAll(async () => {
  all = (await documentedOperations(server.baseUrl)).map((entry) => ({
    ...entry,
    ...entry['x-access'],
    name: `${entry.method} ${entry.path}`,
  }));
  guarded = all.filter(({ kind }) => kind !== 'public');
  expect(guarded.length).toBeGreaterThan(100);
});

function scopeFor({ method, path }) {
  // A selection is too long for a query, so asking for its ZIP is a POST that only reads.
  const reads = method === 'GET' || path === '/api/archives';
  if (path.startsWith('/api/analytics')) return 'analytics:read';
  if (path.startsWith('/api/operations')) return reads ? 'analytics:read' : 'workspace:admin';
  if (/^\/api\/(workspaces|orgs|platform)/.test(path)) return reads ? 'workspace:read' : 'workspace:admin';
  return reads ? 'assets:read' : 'assets:write';
}

/** What the access check says to a request that can do no harm: its ids are unknown and its body is not JSON. */
async function verdict({ method, path, requestBody }, headers) {
  const request = { method, target: path.replace(/\{\w+\}/g, () => randomUUID()), body: requestBody && '{' };
  const { status, message } = await send(server.baseUrl, request, { ...newClient(), ...headers });
  return [401, 403, 429, 500].includes(status) ? (message.code ?? status) : 'in';
}

/** Compares each route's verdict with the expected one, and names those that differ. */
async function audit(operations, headersFor, expected) {
  const wrong = [];
  for (let start = 0; start < operations.length; start += 20) {
    const check = async (operation) => {
      const found = await verdict(operation, await headersFor(operation));
      if (found !== expected(operation)) wrong.push(`${operation.name}: ${found}, not ${expected(operation)}`);
    };
    await Promise.all(operations.slice(start, start + 20).map(check));
  }
  expect(wrong).toEqual([]);
}

test('routes are public, or open to viewers for writing, only where that is meant', () => {
  const meantPublic =
    /^\/api\/(public\/|auth\/|server$|openapi\.json$|conversions\/catalog$|platform\/sso\/(start|callback))|\{token\}/;
  expect(all.filter(({ kind, path }) => kind === 'public' && !meantPublic.test(path)).map(({ name }) => name)).toEqual(
    [],
  );
  const ownAffairs = /^\/api\/(notifications|s3-keys|conversions\/archive|archives$)|\/(leave|sso\/link)$/;
  const viewerWrites = guarded.filter(({ method, permission }) => method !== 'GET' && permission?.endsWith(':read'));
  expect(viewerWrites.filter(({ path }) => !ownAffairs.test(path)).map(({ name }) => name)).toEqual([]);
  expect(all.filter(({ kind, path }) => path.startsWith('/api/admin') !== (kind === 'operator'))).toEqual([]);
});

test('no credential, or a false one', async () => {
  await audit(
    guarded,
    () => ({}),
    ({ kind }) => (kind === 'optional' ? 'in' : 401),
  );
  await audit(
    guarded,
    () => ({ Authorization: 'Bearer false' }),
    () => 401,
  );
  await audit(
    guarded,
    () => ({ 'X-API-Key': 'hold_false' }),
    () => 401,
  );
});

test.each(scopes)('a key with only %s', async (scope) => {
  const { headers } = await server.workspace.addKey([scope]);
  await audit(
    guarded,
    () => headers,
    (operation) => {
      const { kind, sessionOnly, keys } = operation;
      if (kind === 'operator' || sessionOnly || (kind === 'person' && !keys))
        return 'insufficient_workspace_permission';
      return scopeFor(operation) === scope ? 'in' : 'insufficient_scope';
    },
  );
});

test.each(roles)('the role %s', async (role) => {
  const workspace = await server.addWorkspace();
  const sessionIn = async (place) => (role === 'owner' ? place.owner : await place.addMember(role));
  const { headers } = await sessionIn(workspace);
  const headersFor = async ({ path }) =>
    endsTheCaller.test(path) ? (await sessionIn(await server.addWorkspace())).headers : headers;
  await audit(guarded, headersFor, ({ kind, permission }) => {
    if (kind === 'operator') return 403;
    return roles.indexOf(role) >= roles.indexOf(leastRole[permission] ?? 'viewer')
      ? 'in'
      : 'insufficient_workspace_permission';
  });
});

test('the operator has the admin routes, and like anyone else no way into a workspace by naming it', async () => {
  const { owner, api } = server.workspace;
  await audit(
    guarded.filter(({ kind }) => kind === 'operator'),
    () => owner.headers,
    () => 'in',
  );
  const { id } = await server.addWorkspace();
  for (const { headers } of [owner, api]) {
    await audit(
      guarded.filter(({ permission }) => permission),
      () => ({ ...headers, 'X-Workspace-Id': id }),
      () => 403,
    );
  }
});

/** Requests with each of the victim's ids in each slot, among the intruder's own ids and among the victim's. */
function* trespasses(operation, victim, intruder) {
  for (const slot of slotsOf(operation, site)) {
    for (const id of idsFor(slot, victim.ids)) {
      for (const { ids } of [intruder, victim]) {
        const idFor = (other) => (other.trail === slot.trail ? id : requiredFrom(ids)(other));
        for (const choice of [0, 1, 2]) yield buildRequest(operation, { site, choice, idFor });
      }
    }
  }
}

test("another workspace's ids, in paths, queries and bodies, are as good as unknown ones", async () => {
  const victim = await seedWorkspace(server, all, site);
  const intruder = await seedWorkspace(server, all, site);
  expect(Object.keys(victim.ids)).toEqual(
    expect.arrayContaining([
      'api_keys',
      'invitations',
      'delivery_domains',
      'webhook_deliveries',
      's3_keys',
      'bulk_migrations',
      'shares',
    ]),
  );
  const secret = new Set(Object.values(victim.ids).flat().flatMap(idsIn));
  const secretsIn = (text) => idsIn(text).filter((id) => secret.has(id));
  const victimsRows = async () =>
    Object.entries(await dump(server)).flatMap(([table, rows]) =>
      rows
        // The collector takes these whenever it comes round.
        .filter((row) => !(table === 'blobs' && row.state === 'deleting'))
        .map((row) => `${table} ${JSON.stringify(row)}`)
        .filter((row) => secretsIn(row).length > 0),
    );
  const before = await victimsRows();
  const problems = new Set();
  let count = 0;

  async function trespass(operation, request, headers) {
    const sent = JSON.stringify(request);
    const unknown = JSON.parse(secretsIn(sent).reduce((text, id) => text.replaceAll(id, randomUUID()), sent));
    const statusForUnknown = async () => (await send(server.baseUrl, unknown, headers)).status;
    const first = await statusForUnknown();
    const answer = await send(server.baseUrl, request, headers);
    // Where a route ignores the id, the first request may have used something up.
    const control = [first, 403].includes(answer.status) ? first : await statusForUnknown();
    const report = (problem) => problems.add(`${operation.name}: ${problem}`);
    if (answer.detail) report(`the audit cannot build a valid request; add a sample for ${answer.detail}`);
    if (answer.status === 500 || ![control, 403].includes(answer.status))
      report(`${answer.status}, but ${control} for unknown ids`);
    if (secretsIn(answer.text).some((id) => !sent.includes(id))) report("the answer holds the other workspace's ids");
    count++;
  }

  for (const operation of guarded.filter(({ kind }) => kind !== 'operator')) {
    const requests = new Map(
      [...trespasses(operation, victim, intruder)].map((request) => [JSON.stringify(request), request]),
    );
    const plain = buildRequest(operation, { site, idFor: requiredFrom(intruder.ids) });
    const callers =
      operation.kind === 'person' || operation.sessionOnly ? [intruder.owner] : [intruder.owner, intruder.api];
    const tried = [...requests.values(), ...(operation.method === 'GET' ? [plain] : [])];
    // The callers take turns: the routes treat them alike once the access check has passed.
    for (const [index, request] of tried.entries())
      await trespass(operation, request, callers[index % callers.length].headers);
  }
  expect([...problems]).toEqual([]);
  expect(count).toBeGreaterThan(300);
  expect(await victimsRows()).toEqual(before);
});
