import { createHmac } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { webhookEvents } from '../../dist/contract/webhook-events.js';
import { verifyWebhook } from '../../dist/sdk/index.js';
import { day, noise, second, useServer } from '../support/index.js';
import { usePlansFile } from '../support/plans-file.js';
import { startReceiver } from '../support/receiver.js';

const receiver = await startReceiver();
afterAll(() => receiver.stop());
const plans = usePlansFile({ hobby: { webhookDeliveriesPerMonth: 3 }, pro: { deliveryBytesPerMonth: 1000 } });
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: receiver.host, HOLDFAST_PLANS_FILE: plans } });

const published = 'asset.revision.published';
const path = '/api/platform/webhooks';

async function listening(at, { plan, events = [published], destinationType } = {}) {
  const workspace = await server.addWorkspace({ plan });
  const webhook = await workspace.owner.ok('POST', path, {
    body: { url: receiver.urlOf(at), events, destinationType },
  });
  const deliveries = async () => (await workspace.owner.ok('GET', `${path}/${webhook.id}/deliveries`)).items;
  return { workspace, webhook, deliveries, bucket: await workspace.addBucket() };
}

/** What a receiver does, knowing only the documented headers. */
function verifies({ headers, body }, secret) {
  const timestamp = headers['x-service-timestamp'];
  const expected = `v1=${createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex')}`;
  return headers['x-service-signature'] === expected && Math.abs(server.now() / 1000 - timestamp) < 300;
}

/** The SDK accepts the delivery, and the documented schema describes all of it. */
async function expectAsDocumented({ headers, body, json }, secret) {
  const toleranceSeconds = 300 + server.clockOffset / second;
  expect(await verifyWebhook({ secret, body, headers, toleranceSeconds })).toEqual(json);
  expect(webhookEvents[json.type].parse(json)).toEqual(json);
}

test('each way of publishing sends its own payload, signed, as compact JSON with sorted keys', async () => {
  const { workspace, webhook, bucket } = await listening('/payloads', { events: [published, published] });
  expect(webhook).toMatchObject({ events: [published], enabled: true, secret: expect.stringMatching(/^whsec_/) });
  const { objectAssetId: assetId } = await workspace.upload(bucket, 'é.txt', 'one');
  await workspace.put(bucket, 'é.txt', 'two');
  await workspace.api.ok('POST', `/api/assets/${assetId}/commit`, {
    query: { upload_temp_key: await workspace.stage(bucket, 'three') },
  });
  await workspace.api.ok('POST', `/api/assets/${assetId}/versions/1/promote`);
  await server.settle();

  const [third] = await workspace.api.ok('GET', `/api/assets/${assetId}/versions`);
  const received = receiver.at('/payloads').sort((a, b) => (a.json.id < b.json.id ? -1 : 1));
  expect(received.map(({ json }) => JSON.stringify(json.data))).toEqual(
    [
      {
        action: 'asset.object_version_create',
        assetId,
        metadata: { bucketId: bucket, key: 'é.txt', scan_status: null, version: 1 },
        success: true,
      },
      {
        action: 'bucket.object_replace',
        assetId: bucket,
        metadata: { key: 'é.txt', objectAssetId: assetId, version: 2 },
        success: true,
      },
      { action: 'asset.commit', assetId, metadata: { byte_size: 5, mime: 'text/plain', version: 3 }, success: true },
      {
        action: 'asset.revision_promote',
        assetId,
        metadata: { previousRevisionId: third.id, version: 1 },
        success: true,
      },
    ].map((data) => JSON.stringify(data)),
  );
  for (const request of received) {
    const { createdAt, data, id } = request.json;
    expect(request.body).toBe(JSON.stringify({ createdAt, data, id, type: published }));
    expect(createdAt).toMatch(/^\d{4}-.*Z$/);
    expect(request.headers).toMatchObject({
      'content-type': 'application/json',
      'x-service-id': id,
      'user-agent': expect.stringMatching(/\/1\.0$/),
    });
    expect([verifies(request, webhook.secret), verifies(request, 'whsec_other')]).toEqual([true, false]);
    await expectAsDocumented(request, webhook.secret);
  }
  expect((await workspace.api.ok('GET', path)).items).toEqual([{ ...webhook, secret: undefined }]);
});

test.each([
  ['fails', 500, (response) => response.writeHead(500).end()],
  ['redirects', 307, (response) => response.writeHead(307, { Location: '/elsewhere' }).end()],
  ['drops the connection', null, (response) => response.destroy()],
])('a receiver that %s gets five attempts, 2, 4, 8 and 16 seconds apart', async (name, responseStatus, answer) => {
  const at = `/${name.split(' ')[0]}`;
  receiver.answers[at] = answer;
  const { workspace, webhook, deliveries, bucket } = await listening(at);
  await workspace.put(bucket, 'a.txt', 'a');
  await server.settle();
  expect(await deliveries()).toMatchObject([
    { event: published, status: 'retrying', responseStatus, error: expect.any(String) },
  ]);
  for (const wait of [2, 4, 8, 16, 64]) await server.advance(wait * second);
  const [delivery] = await deliveries();
  expect(delivery).toMatchObject({ status: 'failed', attempts: 5 });
  const times = receiver.at(at).map(({ headers }) => Number(headers['x-service-timestamp']));
  for (const [index, wait] of [2, 4, 8, 16].entries())
    expect(times[index + 1] - times[index]).toBeGreaterThanOrEqual(wait);
  expect(receiver.at('/elsewhere')).toEqual([]);

  delete receiver.answers[at];
  await workspace.api.ok('POST', `${path}/${webhook.id}/deliveries/${delivery.id}/retry`);
  await server.settle();
  expect(await deliveries()).toMatchObject([{ status: 'delivered', attempts: 6, responseStatus: 204, error: null }]);
  expect(
    receiver.at(at).filter((request) => verifies(request, webhook.secret) && request.body === receiver.at(at)[0].body),
  ).toHaveLength(6);
});

test('a receiver that hangs times out, holds up no other endpoint, and gets nothing once deleted', async () => {
  receiver.answers['/hangs'] = () => {};
  const { workspace, webhook, deliveries, bucket } = await listening('/hangs');
  await workspace.api.ok('POST', path, { body: { url: receiver.urlOf('/beside'), events: [published] } });
  await Promise.all(Array.from({ length: 12 }, (_, index) => workspace.put(bucket, `${index}`, 'a')));
  await expect.poll(() => receiver.at('/beside')).toHaveLength(12);
  expect(receiver.at('/hangs').length).toBeLessThan(12);
  await expect
    .poll(deliveries, { interval: 500 })
    .toContainEqual(expect.objectContaining({ status: 'retrying', error: expect.stringContaining('10 seconds') }));
  expect((await workspace.api.delete(`${path}/${webhook.id}`)).status).toBe(204);
  await server.restart({ signal: 'SIGKILL' });
  const before = receiver.at('/hangs').length;
  await server.advance(60 * second);
  expect(receiver.at('/hangs')).toHaveLength(before);
});

test('kill -9 between the commit and the answer of the receiver loses no event', async () => {
  receiver.answers['/crash'] = () => {};
  const { workspace, deliveries, bucket } = await listening('/crash');
  await workspace.put(bucket, 'a.txt', 'a');
  await server.halt('SIGKILL');
  delete receiver.answers['/crash'];
  await server.launch();
  await server.advance(60 * second);
  expect(await deliveries()).toMatchObject([{ status: 'delivered' }]);
  expect(receiver.at('/crash').at(-1).json.data.metadata.key).toBe('a.txt');
});

test('test sends wait for the answer, are not retried, and share the allowance with events', async () => {
  const { workspace, webhook, deliveries, bucket } = await listening('/allowance', { plan: 'hobby' });
  const sendTest = () => workspace.owner.post(`${path}/${webhook.id}/test`);
  expect((await sendTest()).body).toMatchObject({ delivered: true, responseStatus: 204 });
  receiver.answers['/allowance'] = (response) => response.writeHead(418).end();
  expect((await sendTest()).body).toMatchObject({
    code: 502,
    message: { code: 'webhook_delivery_failed', responseStatus: 418 },
  });
  delete receiver.answers['/allowance'];
  await workspace.put(bucket, 'third.txt', 'a');
  await workspace.put(bucket, 'fourth.txt', 'a');
  expect((await sendTest()).body).toMatchObject({ code: 409, message: { code: 'feature_limit_reached', limit: 3 } });
  await server.advance(60 * second);
  expect((await deliveries()).map(({ status, attempts }) => `${status} ${attempts}`)).toEqual([
    'delivered 1',
    'failed 1',
    'delivered 1',
  ]);
  expect(await workspace.api.ok('GET', '/api/operations/webhook-losses')).toMatchObject({ failed: [], dropped: 1 });
  const another = await workspace.owner.post(path, { body: { url: receiver.urlOf('/more'), events: [published] } });
  expect(another.body).toMatchObject({
    code: 409,
    message: { code: 'feature_limit_reached', resource: 'webhook_endpoints' },
  });
});

test('a delivery counts as lost from its last attempt until it is sent again', async () => {
  const { workspace, webhook, bucket } = await listening('/lost');
  const failed = async ({ api } = workspace) => (await api.ok('GET', '/api/operations/webhook-losses')).failed;
  await workspace.put(bucket, 'arrives.txt', 'a');
  await server.settle();
  receiver.answers['/lost'] = (response) => response.writeHead(500).end();
  await workspace.put(bucket, 'lost.txt', 'a');
  await server.settle();
  expect(await failed()).toEqual([]);
  for (const wait of [2, 4, 8, 16]) await server.advance(wait * second);
  expect(await failed()).toEqual([{ webhookId: webhook.id, count: 1 }]);
  expect(await failed(await server.addWorkspace())).toEqual([]);

  const { items } = await workspace.api.ok('GET', `${path}/${webhook.id}/deliveries`, { query: { status: 'failed' } });
  expect(items).toMatchObject([{ attempts: 5 }]);
  delete receiver.answers['/lost'];
  await workspace.api.ok('POST', `${path}/${webhook.id}/deliveries/${items[0].id}/retry`);
  await server.settle();
  expect(await failed()).toEqual([]);
});

describe('creating a webhook', () => {
  const create = (body) => server.workspace.api.post(path, { body: { events: ['migration.completed'], ...body } });

  test.each([
    ['generic', 'http://127.0.0.1:9/plain'],
    ['generic', 'https://localhost/hook'],
    ['generic', 'https://127.0.0.1/hook'],
    ['generic', 'https://user:secret@localhost/hook'],
    ['generic', 'not a URL at all'],
    ['discord', 'https://discord.com/api/channels/1'],
    ['slack', 'https://hooks.slack.com.example/services/a'],
    ['teams', 'https://hooks.slack.com/services/a'],
  ])('refuses %s at %s', async (destinationType, url) => {
    expect((await create({ url, destinationType })).body).toMatchObject({
      code: 422,
      message: { code: 'invalid_webhook_url' },
    });
  });

  // Nothing in this workspace ever fires their event, and chat hosts are not looked up.
  test.each([
    ['discord', 'https://ptb.discord.com/api/v10/webhooks/1/hidden?thread_id=2'],
    ['discord', 'https://discordapp.com/api/webhooks/1/hidden'],
    ['slack', 'https://hooks.slack.com/services/T/B/hidden'],
    ['teams', 'https://a.b.environment.api.powerplatform.com:443/powerautomate/x?sig=hidden'],
    ['teams', 'https://prod-1.westus.logic.azure.com/workflows/x?sig=hidden'],
  ])('takes %s at %s, and neither shows nor stores it in the clear', async (destinationType, url) => {
    const { body } = await create({ url, destinationType });
    expect(body.url).toBe(`${destinationType}://${new URL(url).hostname}/********`);
    expect(JSON.stringify([body, await server.sql('select * from webhooks')])).not.toMatch(/hidden|whsec_/);
  });

  test('names unsupported events', async () => {
    const { body } = await create({ url: receiver.urlOf('/x'), events: [published, 'asset.exploded'] });
    expect(body).toMatchObject({
      code: 422,
      message: { code: 'unsupported_webhook_events', events: ['asset.exploded'] },
    });
  });
});

test('chat messages keep a hostile name as text, within each app’s limits', async () => {
  const name = `@everyone <!channel> [a](b) **&`;
  const key = `${'<_'.repeat(500)}/${name}`;
  const { workspace, bucket } = await listening('/discord', { destinationType: 'discord' });
  for (const destinationType of ['slack', 'teams']) {
    await workspace.api.ok('POST', path, {
      body: { url: receiver.urlOf(`/${destinationType}`), events: [published], destinationType },
    });
  }
  const { assetId } = await workspace.put(bucket, name, 'a');
  await server.settle();
  await workspace.put(bucket, key, 'a');
  await server.settle();
  const [discord, slack, teams] = ['/discord', '/slack', '/teams'].map((at) => receiver.at(at).map(({ json }) => json));
  expect(receiver.at('/slack')[0].headers['x-service-signature']).toBeUndefined();

  expect(discord[0].allowed_mentions).toEqual({ parse: [] });
  expect(discord[0].embeds[0].url).toContain(`${server.baseUrl}/files/${assetId}`);
  expect(discord[0].embeds[0].fields[0].value).toBe(String.raw`\@everyone \<!channel\> \[a\]\(b\) \*\*&`);
  expect(discord[1].embeds[0].fields[0].value.length).toBeLessThanOrEqual(1024);
  expect(JSON.stringify(discord[1]).length).toBeLessThan(6000);

  expect(JSON.stringify(slack)).not.toMatch(/[<>]|"type":"mrkdwn"/);
  expect(slack[0].blocks[1].fields[0].text).toBe('File: @everyone &lt;!channel&gt; [a](b) **&amp;');
  expect(slack[1].blocks[1].fields[0].text).toMatch(/(_|&lt;)…$/);
  expect(slack[1].blocks[1].fields[0].text.length).toBeLessThanOrEqual(2000);

  const card = teams[0].attachments[0].content;
  expect(card.body.map((block) => block.type)).toEqual(Array(4).fill('RichTextBlock'));
  expect(card.body[2].inlines[1]).toEqual({ type: 'TextRun', text: name });
  expect(receiver.at('/teams')[1].body.length).toBeLessThan(28_000);
});

test('each delivery threshold fires once a period, and of a burst only the highest', async () => {
  const { workspace, webhook, bucket } = await listening('/threshold', {
    plan: 'pro',
    events: ['asset.delivery.threshold'],
  });
  const { url } = await workspace.put(bucket, 'a.bin', noise(1000));
  async function deliver(bytes) {
    await (await fetch(url, { headers: { Range: `bytes=0-${bytes - 1}` } })).arrayBuffer();
    await server.settle();
    return receiver.at('/threshold').map(({ json }) => json.data.threshold);
  }
  expect(await deliver(499)).toEqual([]);
  expect(await deliver(400)).toEqual([80]);
  expect(await deliver(50)).toEqual([80]);
  expect(await deliver(51)).toEqual([80, 100]);
  await expectAsDocumented(receiver.at('/threshold')[1], webhook.secret);
  expect(receiver.at('/threshold')[1].json.data).toMatchObject({
    limit: 1000,
    usage: 1000,
    resource: 'delivery_bytes',
    periodStart: expect.stringMatching(/-01T00:00:00/),
  });
  for (const { owner } of [workspace, server.workspace]) {
    expect((await owner.ok('GET', '/api/notifications')).items).toMatchObject([
      { kind: 'delivery.threshold' },
      { title: expect.stringContaining('80%') },
    ]);
  }
  await server.advance(31 * day);
  expect(await deliver(500)).toEqual([80, 100, 50]);
});

const many = 'with recursive n (i) as (select 1 union all select i + 1 from n where i < 2500)';

test('a deleted webhook is gone at once, and loses its many deliveries in steps', async () => {
  receiver.answers['/dropped'] = (response) => response.writeHead(500).end();
  const { workspace, webhook, bucket } = await listening('/dropped', { plan: 'hobby' });
  const count = async (rows) => (await server.sql(`select count(*) as count from ${rows} = '${webhook.id}'`))[0].count;
  await server.sql(
    `${many} insert into webhook_deliveries select 'w' || i, '${webhook.id}', 'e' || i, 't', '{}', 'failed', 5, 500, null, ${server.now()} from n`,
  );
  // This row makes the last step fail, which leaves to be seen what the earlier ones did.
  await server.sql('create table keeps_webhook (id bytetext references webhooks)');
  await server.sql(`insert into keeps_webhook values ('${webhook.id}')`);
  await workspace.put(bucket, 'before.txt', 'a');
  await server.settle();

  expect((await workspace.owner.delete(`${path}/${webhook.id}`)).status).toBe(204);
  await server.settle();
  const sent = receiver.at('/dropped').length;
  await workspace.put(bucket, 'after.txt', 'a');
  await server.advance(60 * second);
  expect(receiver.at('/dropped')).toHaveLength(sent);
  expect(await count('webhook_deliveries where webhook_id')).toBe(501);
  expect((await workspace.owner.ok('GET', path)).items).toEqual([]);
  expect((await workspace.owner.get(`${path}/${webhook.id}/deliveries`)).status).toBe(404);
  const next = await workspace.owner.post(path, { body: { url: receiver.urlOf('/next'), events: [published] } });
  expect(next.status).toBe(201);

  await server.sql('drop table keeps_webhook');
  await server.advance(60 * second);
  expect([await count('webhook_deliveries where webhook_id'), await count('webhooks where id')]).toEqual([0, 0]);
});

test('a deleted workspace loses its many deliveries and rollups in steps, before its own row goes', async () => {
  const { workspace, webhook } = await listening('/doomed');
  const id = workspace.id;
  const now = server.now();
  for (const rows of [
    `webhook_deliveries select 'd' || i, '${webhook.id}', 'e' || i, 't', '{}', 'delivered', 1, 204, null, ${now}`,
    `traffic select '${id}', 'day', 'a' || i, ${now}, 1, 1, 1, 0, 0, '[]', 1`,
    `traffic_sources select '${id}', 'day', 'a' || i, ${now}, 'direct:direct', 1, 1`,
  ])
    await server.sql(`${many} insert into ${rows} from n`);
  // This row makes the last step fail, which leaves to be seen what the earlier ones did.
  await server.sql('create table holds_on (id bytetext references workspaces)');
  await server.sql(`insert into holds_on values ('${id}')`);
  await workspace.owner.ok('POST', '/api/workspaces', { body: { name: 'Next' } });
  await workspace.owner.ok('DELETE', '/api/workspaces/current', { body: { name: 'Test workspace' } });
  await server.settle();
  for (const rows of [
    `webhook_deliveries where webhook_id = '${webhook.id}'`,
    `traffic where workspace_id = '${id}'`,
    `traffic_sources where workspace_id = '${id}'`,
  ])
    expect((await server.sql(`select count(*) as count from ${rows}`))[0].count).toBeLessThan(1000);
  await server.sql('drop table holds_on');
});
