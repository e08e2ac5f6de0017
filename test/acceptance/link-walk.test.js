// Walks every write of the OpenAPI document, so a new route is checked without a line here.
import { afterAll, expect, test } from 'vitest';
import { buildRequest, send } from '../support/audit/requests.js';
import { requiredFrom, seedWorkspace } from '../support/audit/seed-workspace.js';
import { bytesOf, picture, sha256, useServer } from '../support/index.js';
import { startNameServer } from '../support/name-server.js';
import { documentedOperations } from '../support/openapi-check.js';
import { startReceiver } from '../support/receiver.js';

const receiver = await startReceiver();
const names = await startNameServer();
afterAll(() => [receiver, names].forEach(({ stop }) => void stop()));
const site = receiver.urlOf('/');
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: receiver.host, HOLDFAST_DNS_SERVERS: names.address } });

const headersThatCount = ['etag', 'cache-control', 'content-type', 'content-disposition'];

async function answerAt(url) {
  const response = await fetch(url, { redirect: 'manual' });
  const bytes = await bytesOf(response);
  const headers = headersThatCount.map((name) => response.headers.get(name)?.replace(/max-age=\d{3,}/g, 'max-age'));
  return response.ok ? `200 ${sha256(bytes)} ${headers}` : String(response.status);
}

/** A picture with three revisions and a grant, and the links that lead to it. */
async function addSubject(space) {
  const bucket = await space.addBucket({ slug: 'walked', settings: { path_delivery: true } });
  const colours = ['#f00', '#0f0', '#00f', '#ff0', '#0ff', '#f0f'];
  const [next, ...pictures] = await Promise.all(colours.map((colour) => picture({ colour, width: 16, height: 8 })));
  let file;
  for (const bytes of pictures.splice(0, 3)) file = await space.put(bucket, 'in/a.png', bytes);
  await space.api.ok('PUT', '/api/platform/transform-presets/small', { body: { w: 4 } });
  const grant = await space.api.ok('POST', `/api/assets/${file.assetId}/signed-url`);
  const queries = ['', '?v=1', '?preset=small', `?token=${grant.token}`];
  const paths = ['in/a.png', 'in/b.png', 'out/a.png'].map((key) => `${server.deliveryUrl}/b/walked/${key}`);
  const links = [...queries.map((query) => file.url + query), ...paths];
  return { bucket, id: file.assetId, grant, links, stage: () => space.stage(bucket, pictures.pop() ?? next) };
}

/** Writes that must change an answer, in an order in which each leaves the file open for the next. */
async function* effectiveWrites({ bucket, id, grant, stage }, { api }) {
  const inBucket = `/api/assets/${bucket}`;
  yield ['POST', `${inBucket}/objects/replace?key=in/a.png&upload_temp_key=${await stage()}`];
  yield ['POST', `/api/assets/${id}/commit?upload_temp_key=${await stage()}`];
  yield ['POST', `/api/assets/${id}/versions/2/promote`];
  yield ['DELETE', `/api/assets/${id}/versions/1`];
  yield ['POST', `${inBucket}/objects/rename?from_key=in/a.png&to_key=in/b.png`];
  yield ['PATCH', `/api/assets/object/${id}`, { key: 'in/a.png' }];
  yield ['POST', `${inBucket}/folders/rename?from_path=in&to_path=out`];
  yield ['POST', `${inBucket}/folders/move?from_path=out&to_path=in`];
  yield ['POST', `${inBucket}/objects/visibility?key=in/a.png&visibility=private`];
  yield ['PATCH', `/api/assets/object/${id}`, { visibility: 'inherit' }];
  yield ['POST', `${inBucket}/privacy?is_private=true`];
  yield ['DELETE', `/api/assets/${id}/signed-urls/${grant.id}`];
  yield ['POST', `${inBucket}/privacy?is_private=false`];
  yield ['POST', `${inBucket}/settings`, { path_delivery: true, cache_seconds: 7 }];
  yield ['PUT', '/api/platform/transform-presets/small', { w: 6 }];
  yield ['DELETE', '/api/platform/transform-presets/small'];
  yield ['DELETE', `/api/assets/object/${id}`];
  yield ['POST', `/api/trash/${id}/restore`];
  yield ['DELETE', `${inBucket}/folders?path=in`];
  const { items } = await api.ok('GET', '/api/trash/folders');
  yield ['POST', `/api/trash/folders/${items[0].id}/restore`];
  yield ['DELETE', `${inBucket}/objects?key=in/a.png`];
}

/** Checks each write against `links`. A warm cache must answer as a cold one, and a change must be announced. */
async function watcher(links) {
  const readAll = () => Promise.all(links.map(answerAt));
  const purges = async () => (await server.sql('select count(*) as n from link_changes where purge = 1'))[0].n;
  const problems = [];
  let answers = await readAll();
  async function check(name, write) {
    const purgesBefore = await purges();
    await write();
    await server.settle();
    const warm = await readAll();
    await server.sql("insert into link_changes (source, purge) values ('test', 0)");
    const cold = await readAll();
    const changed = links.filter((_, index) => cold[index] !== answers[index]);
    const wasShared = changed.some((link) => answers[links.indexOf(link)].includes('public'));
    if (wasShared && (await purges()) === purgesBefore)
      problems.push(`${name} leaves a CDN with an old answer at ${changed}`);
    for (const [index, link] of links.entries()) {
      if (warm[index] !== cold[index]) problems.push(`${name} leaves ${link} at ${warm[index]}, not ${cold[index]}`);
    }
    answers = cold;
    return changed.length > 0;
  }
  return { check, problems };
}

test('the writes that are meant to change a link raise the notice', async () => {
  const space = await server.addWorkspace();
  const subject = await addSubject(space);
  const { check, problems } = await watcher(subject.links);
  for await (const [method, path, body] of effectiveWrites(subject, space)) {
    const changed = await check(`${method} ${path}`, () => space.owner.ok(method, path, { body }));
    expect(changed, `${method} ${path} changes an answer`).toBe(true);
  }
  expect(problems).toEqual([]);
});

// With two nodes, the links are read a second after each write.
test('no write of the contract changes a link without raising the notice', { timeout: 360_000 }, async () => {
  const all = await documentedOperations(server.baseUrl);
  const space = await seedWorkspace(server, all, site);
  const [first, second, trashed] = space.ids.files.map((id) => space.linkTo(id));
  const { token } = await space.api.ok('POST', `/api/assets/${space.ids.files[0]}/signed-url`);
  const { check, problems } = await watcher([
    first,
    `${first}?v=1`,
    `${first}?token=${token}`,
    `${second}?w=4`,
    trashed,
  ]);

  // What deletes goes last, and the wider its reach the later, so that the other writes still find their rows.
  const reach = ({ method, path }) => (method === 'DELETE' ? 100 - path.split('/').length : 0);
  const writes = all
    .filter(({ method, path }) => method !== 'GET' && !/\/(logout|leave|ownership)$/.test(path))
    .filter((operation) => operation['x-access'].kind !== 'public')
    .sort((a, b) => reach(a) - reach(b));
  const changers = [];
  for (const operation of writes) {
    const name = `${operation.method} ${operation.path}`;
    const request = buildRequest(operation, { site, idFor: requiredFrom(space.ids) });
    const { headers } = (operation['x-access'].kind === 'operator' ? server.workspace : space).owner;
    if (await check(name, () => send(server.baseUrl, request, headers))) changers.push(name);
    // A small plan's rate limits would refuse the rest.
    if (operation.path.startsWith('/api/admin/workspaces')) {
      const body = { plan: 'self_hosted' };
      await check('A plan change', () =>
        server.workspace.owner.ok('PATCH', `/api/admin/workspaces/${space.id}`, { body }),
      );
    }
  }
  expect(problems).toEqual([]);
  expect(writes.length).toBeGreaterThan(90);
  expect(changers.length).toBeGreaterThan(3);
});

test('the walk notices a change that raises nothing', async () => {
  const file = await server.workspace.put(await server.workspace.addBucket(), 'a.txt', 'a');
  // Twice, so that two nodes would both have it in their caches.
  const { check, problems } = await watcher([file.url, file.url]);
  await check('A silent write', () =>
    server.sql([
      `update files set visibility = 'private' where id = '${file.assetId}'`,
      `update link_changes set file_id = 'other', key = 'other' where file_id = '${file.assetId}'`,
    ]),
  );
  expect(problems).toContainEqual(expect.stringContaining(`A silent write leaves ${file.url} at 200`));
});
