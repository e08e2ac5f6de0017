import { afterAll, expect, test } from 'vitest';
import { png } from '../support/conversions/calls.js';
import { jobPath } from '../support/conversions/jobs.js';
import { hour, minute, oneNodeTest, second, useServer } from '../support/index.js';
import { startReceiver } from '../support/receiver.js';

const receiver = await startReceiver();
afterAll(() => receiver.stop());
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: receiver.host } });
server.expectsErrors = true;

const webhooks = '/api/platform/webhooks';
const hang = () => {};

async function listening(at, destinationType) {
  const workspace = await server.addWorkspace();
  const body = { url: receiver.urlOf(at), events: ['asset.revision.published'], destinationType };
  const { id } = await workspace.owner.ok('POST', webhooks, { body });
  const bucket = await workspace.addBucket();
  return {
    workspace,
    id,
    publish: (name = 'a.txt') => workspace.put(bucket, name, 'text'),
    deliveries: async () => (await workspace.owner.ok('GET', `${webhooks}/${id}/deliveries`)).items,
  };
}

test('after the clock steps back, waits last as long as they were to, and rate limits end', async () => {
  const { publish, deliveries } = await listening('/retried');
  receiver.answers['/retried'] = (response) => response.writeHead(500).end();
  await publish();
  await server.settle();
  const guess = () => server.anonymous.post('/api/auth/setup', { body: { email: 'x@example.com', token: 'guess' } });
  for (let tries = 0; tries < 10; tries++) await guess();
  expect((await guess()).status).toBe(429);

  delete receiver.answers['/retried'];
  await server.advance(-hour);
  await server.advance(minute + second);
  expect(await deliveries()).toMatchObject([{ status: 'delivered' }]);
  expect(server.log).toMatch(/"cause":"HTTP 500".*"webhook failed"/);
  expect((await guess()).status).toBe(400);
});

test('after the clock steps back, chores go on', async () => {
  await server.advance(-hour);
  await server.sql(`insert into blobs (id, state, size, sha256, md5, keep_until, created_at)
    values ('unused', 'stored', 0, 'x', 'x', 0, 0)`);
  await server.advance(minute);
  expect(await server.sql(`select id from blobs where id = 'unused'`)).toEqual([]);
});

test('a job whose process dies at its last try is given up, and so is a webhook test', async () => {
  const { workspace, id, publish, deliveries } = await listening('/dying');
  receiver.answers['/dying'] = hang;
  await publish();
  const testing = workspace.owner.post(`${webhooks}/${id}/test`).catch(() => {});
  await expect.poll(() => receiver.at('/dying').length).toBe(2);
  await server.sql(`update jobs set attempts = 10 where type = 'webhooks.send' and status = 'running'`);
  await server.restart({ signal: 'SIGKILL' });
  await testing;
  await server.advance(minute);

  expect(receiver.at('/dying')).toHaveLength(2);
  const ended = { status: 'failed', error: 'The server stopped or failed while sending it' };
  expect(await deliveries()).toMatchObject([ended, ended]);
  expect((await workspace.owner.ok('GET', '/api/operations/jobs')).items).toMatchObject([
    { status: 'failed', attempts: 10, error: 'The server stopped during the last try' },
  ]);
});

test('a conversion that brought the server down three times fails, and is not started again', async () => {
  const { api } = server.workspace;
  const body = { inputFormat: 'png', outputFormat: 'jpg', filename: 'a.png', size: png.length };
  const job = await api.ok('POST', '/api/conversions', { body });
  await server.sql([
    `update conversions set status = 'processing' where id = '${job.id}'`,
    `insert into jobs (id, type, payload, status, priority, attempts, run_at, created_at)
      values ('${job.id}', 'conversions.convert', '{"conversionId":"${job.id}"}', 'running', 0, 3, 0, 0)`,
  ]);
  await server.settle();
  expect((await api.ok('GET', jobPath(job))).status).toBe('failed');
  expect(await server.sql(`select status, attempts from jobs where id = '${job.id}'`)).toEqual([
    { status: 'failed', attempts: 3 },
  ]);
});

test('a run that has lost its job records nothing, although the new run has the same number', async () => {
  const { publish, workspace } = await listening('/stale');
  const held = [];
  receiver.answers['/stale'] = (response) => held.push(response);
  await publish();
  await expect.poll(() => held.length).toBe(1);
  const own = `workspace_id = '${workspace.id}'`;
  await server.sql(`update jobs set lease = 'another run', run_at = ${server.now() + hour} where ${own}`);
  held[0].writeHead(204).end();
  await server.settle();
  expect(await server.sql(`select status from jobs where ${own}`)).toEqual([{ status: 'running' }]);
});

oneNodeTest('a chat gets one message a second', async () => {
  const { publish } = await listening('/paced', 'slack');
  const arrivals = [];
  receiver.answers['/paced'] = (response) => {
    arrivals.push(performance.now());
    response.writeHead(204).end();
  };
  await Promise.all([publish('first'), publish('second')]);
  await server.settle();
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(second);
});

oneNodeTest("a chat's 429 is waited out at the cost of no try, and its messages keep their order", async () => {
  const { publish, deliveries } = await listening('/slack', 'slack');
  const names = ['first', 'second', 'third', 'latest'];
  const sent = () => receiver.at('/slack').map(({ body }) => names.find((name) => body.includes(name)));
  receiver.answers['/slack'] = (response) => response.writeHead(429, { 'Retry-After': '90' }).end();
  for (const name of names.slice(0, 3)) await publish(name);
  await server.settle();
  for (let retries = 0; retries < 5; retries++) await server.advance(91 * second);
  expect(sent()).toEqual(Array(6).fill('first'));

  delete receiver.answers['/slack'];
  // This one comes so late in the pause that it could simply wait for the end.
  await server.advance(87 * second);
  await publish('latest');
  await server.settle();
  await server.advance(4 * second);
  expect(sent().slice(6)).toEqual(names);
  expect(await deliveries()).toMatchObject(Array(4).fill({ status: 'delivered', attempts: 1 }));
});
