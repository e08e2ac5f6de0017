import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useServer } from '../support/index.js';
import { fetchOutcome, outcomeOf, s3ClientFor, textOf } from '../support/s3.js';
import { password, TestWorkspace } from '../support/workspace.js';

const HOLDFAST_METRICS_TOKEN = 'a-token-for-the-metrics';
const server = useServer({
  operator: false,
  env: {
    HOLDFAST_S3_ACCESS_KEY: 'minio-admin.1',
    HOLDFAST_S3_SECRET_KEY: 'minioadmin',
    HOLDFAST_S3_BUCKETS: 'media:public,backups',
    HOLDFAST_LOG_LEVEL: 'info',
    HOLDFAST_METRICS_TOKEN,
  },
});

const clientFor = (accessKeyId, secretAccessKey) =>
  s3ClientFor(server, { endpoint: server.s3Url, accessKeyId, secretAccessKey });
const read = (path) => fetchOutcome(`${server.s3Url}/${path}`);
const namesFor = async (client) => (await client.listBuckets({})).Buckets.map(({ Name }) => Name);

// Each test goes on from the install that the one before has left.
let workspace;

test('with no account and no file, the install counts as in use', async () => {
  const backup = join(server.folder, 'backup');
  expect(await server.cli(['backup', backup])).toMatchObject({ code: 0 });
  await server.halt();
  const refusal = await server.cli(['restore', backup]);
  await server.launch();
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining('accounts or workspaces') });
});

test('the settings alone give a working store', async () => {
  const s3 = clientFor('minio-admin.1', 'minioadmin');
  expect(await namesFor(s3)).toEqual(['backups', 'media']);
  for (const Bucket of ['media', 'backups']) await s3.putObject({ Bucket, Key: 'a', Body: Bucket });
  expect([await read('media/a'), await read('media/'), await read('backups/a')]).toEqual([
    '200',
    '403 AccessDenied',
    '403 AccessDenied',
  ]);
  expect([await read('minio/health/live'), await read('minio/health/ready')]).toEqual(['200', '200']);
  await s3.createBucket({ Bucket: 'minio' });
  await s3.putObject({ Bucket: 'minio', Key: 'health/live', Body: 'an object' });
  expect(await textOf(s3.getObject({ Bucket: 'minio', Key: 'health/live' }))).toBe('an object');
  await s3.deleteBucketPolicy({ Bucket: 'media' });
});

test('refusals are logged, and requests counted by operation and error', async () => {
  const count = async () => {
    await outcomeOf(clientFor('minio-admin.1', 'wrong').putObject({ Bucket: 'media', Key: 'a', Body: 'x' }));
    return (
      await fetch(`${server.baseUrl}/metrics`, { headers: { authorization: `Bearer ${HOLDFAST_METRICS_TOKEN}` } })
    ).text();
  };
  // With several nodes, the scrape may reach another than the refused request did.
  await expect
    .poll(async () => (await count()) + (await read('media/a')))
    .toContain('holdfast_s3_requests_total{operation="PutObject",error="SignatureDoesNotMatch"}');
  await expect
    .poll(() => server.log)
    .toMatch(
      /"operation":"PutObject","bucket":"media","status":403,"code":"SignatureDoesNotMatch","cause":"The signature/,
    );
});

test('the operator can make further keys', async () => {
  const made = await server.cli(['admin', 's3-key', '--bucket', 'backups', '--read-only', '--json']);
  const { accessKeyId, secretAccessKey } = JSON.parse(made.stdout);
  const reader = clientFor(accessKeyId, secretAccessKey);
  expect(await namesFor(reader)).toEqual(['backups']);
  expect(await outcomeOf(reader.deleteObject({ Bucket: 'backups', Key: 'a' }))).toBe('403 AccessDenied');
});

test('changed values replace the pair, and leave existing buckets as they are', async () => {
  await server.halt();
  await server.launch({
    HOLDFAST_S3_ACCESS_KEY: 'app',
    HOLDFAST_S3_SECRET_KEY: 'another secret',
    HOLDFAST_S3_BUCKETS: 'media:public,backups:public,logs',
  });
  expect(await outcomeOf(clientFor('minio-admin.1', 'minioadmin').listBuckets({}))).toBe('403 InvalidAccessKeyId');
  expect(await namesFor(clientFor('app', 'another secret'))).toEqual(['backups', 'logs', 'media', 'minio']);
  expect([await read('media/a'), await read('backups/a')]).toEqual(['403 AccessDenied', '403 AccessDenied']);
});

test('the first account takes the workspace over', async () => {
  const email = 'operator@example.com';
  const created = await server.cli(['init', '--email', email, '--password', password, '--json']);
  workspace = await TestWorkspace.open(server, { ...JSON.parse(created.stdout), email });
  const { owner } = workspace;
  expect((await owner.ok('GET', '/api/assets/')).items.map(({ slug }) => slug)).toEqual([
    'logs',
    'minio',
    'backups',
    'media',
  ]);
  const keys = (await owner.ok('GET', '/api/s3-keys', { query: { all: true } })).items;
  expect(keys).toMatchObject([
    { accessKeyId: 'app', owner: null },
    { readOnly: true, owner: null },
  ]);
  expect((await owner.delete(`/api/s3-keys/${keys[0].id}`)).status).toBe(409);
  await owner.ok('DELETE', `/api/s3-keys/${keys[1].id}`);
});

test('a bucket without a slug can be given one, once', async () => {
  const id = await workspace.addBucket();
  const setSlug = async (slug) => (await workspace.owner.post(`/api/assets/${id}/slug`, { body: { slug } })).status;
  expect([await setSlug('media'), await setSlug('late'), await setSlug('late'), await setSlug('later')]).toEqual([
    409, 200, 200, 409,
  ]);
  expect(await namesFor(clientFor('app', 'another secret'))).toContain('late');
});

test("another workspace's bucket stops the start, and without the settings their key is gone", async () => {
  await (await server.addWorkspace()).addBucket({ slug: 'theirs' });
  await expect(server.restart({ env: { HOLDFAST_S3_BUCKETS: 'theirs:public' } })).rejects.toThrow(
    /theirs, which another workspace holds/,
  );
  await server.launch({ HOLDFAST_S3_BUCKETS: '', HOLDFAST_S3_ACCESS_KEY: '', HOLDFAST_S3_SECRET_KEY: '' });
  expect(await outcomeOf(clientFor('app', 'another secret').listBuckets({}))).toBe('403 InvalidAccessKeyId');
});
