import { afterAll, expect, test } from 'vitest';
import { day, minute, oneNodeTest, putBytes, useServer } from '../support/index.js';
import { startReceiver } from '../support/receiver.js';

const receiver = await startReceiver();
afterAll(() => receiver.stop());
const server = useServer({
  env: { HOLDFAST_ALLOW_HOSTS: receiver.host, HOLDFAST_METRICS_TOKEN: 'a-token-for-the-scraper' },
});

oneNodeTest('metrics are for the operator and their scraper alone', async () => {
  const { workspace, anonymous } = server;
  const { url } = await workspace.put(await workspace.addBucket(), 'a.txt', '12345');
  for (const query of ['', '', '?v=9']) await (await fetch(url + query)).text();
  const other = await server.addWorkspace();
  const statuses = await Promise.all(
    [anonymous, workspace.api, other.owner].map(async (client) => (await client.get('/metrics')).status),
  );
  expect(statuses).toEqual([401, 401, 403]);
  expect((await workspace.owner.get('/metrics')).status).toBe(200);
  const { body } = await anonymous.get('/metrics', {
    headers: { Authorization: `Bearer ${server.env.HOLDFAST_METRICS_TOKEN}` },
  });
  expect(body.split('\n')).toEqual(
    expect.arrayContaining([
      'holdfast_delivery_requests_total{status="200"} 2',
      'holdfast_delivery_requests_total{status="404"} 1',
      'holdfast_delivery_bytes_total 10',
      'holdfast_delivery_duration_seconds_bucket{le="+Inf"} 3',
      'holdfast_api_requests_total{method="POST",route="/api/assets/",status="200"} 1',
      'holdfast_stored_bytes 5',
      expect.stringMatching(/^process_resident_memory_bytes \d+$/),
    ]),
  );
});

test('a job that keeps failing is listed with its cause, can be retried, and is pruned once done', async () => {
  const workspace = await server.addWorkspace();
  const { owner } = workspace;
  const jobs = async (status) => (await owner.ok('GET', '/api/operations/jobs', { query: { status } })).items;
  receiver.answers['/broken'] = (response) => response.writeHead(500).end();
  const kinds = { 'migration.completed': { webhook: true } };
  await owner.ok('PUT', '/api/notifications/preferences', { body: { kinds, webhookUrl: receiver.urlOf('/broken') } });
  const body = { bucketId: await workspace.addBucket(), files: [{ filename: 'a.txt', size: 1 }] };
  const { uploadBatch } = await owner.ok('POST', '/api/platform/migrations', { body });
  await putBytes(uploadBatch.files[0].uploadUrl, 'a');
  await owner.ok('POST', `/api/upload-batches/${uploadBatch.id}/complete`);
  await server.settle();
  expect(await jobs()).toMatchObject([{ type: 'notifications.webhook', error: 'HTTP 500' }]);
  for (let wait = 0; wait < 5; wait++) await server.advance(minute);
  const [failed] = await jobs('failed');
  expect(failed).toMatchObject({ attempts: 5, runAt: null });

  delete receiver.answers['/broken'];
  const retry = (client) => client.post(`/api/operations/jobs/${failed.id}/retry`);
  expect((await retry(server.workspace.owner)).status).toBe(404);
  expect((await retry(owner)).body.status).toBe('queued');
  await server.settle();
  expect([await jobs(), receiver.at('/broken').length, (await retry(owner)).status]).toEqual([[], 6, 409]);
  await server.advance(day + minute);
  expect(await server.sql(`select id from jobs where workspace_id = '${workspace.id}'`)).toEqual([]);
});
