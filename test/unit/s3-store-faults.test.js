import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { S3Store } from '../../dist/server/platform/blobs/s3-store.js';

/** The answers still to give, in order. */
const script = [];
const store = createServer((request, response) =>
  request.resume().on('end', () => {
    const { status = 200, headers, body = '' } = script.shift();
    response.writeHead(status, headers).end(body);
  }),
);
await once(store.listen(0, '127.0.0.1'), 'listening');
afterAll(() => store.close().closeAllConnections());
const s3 = new S3Store(`s3://bucket/files?endpoint=http://127.0.0.1:${store.address().port}&region=auto`, {
  credentials: { accessKeyId: 'test', secretAccessKey: 'test' },
});

const refusal = (status, code, headers) => ({ status, headers, body: `<Error><Code>${code}</Code></Error>` });

async function answering(answers, call) {
  script.push(...answers);
  const outcome = await call().catch((error) => (error.cause ?? error).name);
  expect(script.splice(0)).toEqual([]);
  return outcome;
}

const write = () => s3.write('id', [Buffer.from('x')]);

test('a write outlasts a throttle of several answers', async () => {
  const slowDown = refusal(503, 'SlowDown');
  expect(await answering([slowDown, slowDown, refusal(429, 'TooManyRequests'), {}], write)).toBeUndefined();
});

test('a write that timed out is sent again', async () => {
  expect(await answering([refusal(400, 'RequestTimeout'), {}], write)).toBeUndefined();
});

test('a refusal, and a wait that is too long, end a write at once', async () => {
  expect(await answering([refusal(403, 'AccessDenied')], write)).toBe('AccessDenied');
  expect(await answering([refusal(503, 'SlowDown', { 'Retry-After': '120' })], write)).toBe('SlowDown');
});

test('deleting what is gone succeeds, unless the whole bucket is', async () => {
  expect(await answering([refusal(404, 'NoSuchKey')], () => s3.delete('id'))).toBeUndefined();
  expect(await answering([refusal(404, 'NoSuchBucket')], () => s3.delete('id'))).toBe('NoSuchBucket');
});

test('a listing repeats the page that failed', async () => {
  const page = (id, more = '') => ({
    body: `<ListBucketResult><Contents><Key>files/blobs/${id}</Key></Contents>${more}</ListBucketResult>`,
  });
  const answers = [
    page('a', '<NextContinuationToken>a</NextContinuationToken>'),
    refusal(500, 'InternalError'),
    page('b'),
  ];
  const ids = [];
  await answering(answers, async () => {
    for await (const id of s3.list()) ids.push(id);
  });
  expect(ids).toEqual(['a', 'b']);
});

test('a versioned bucket keeps deleted bytes, unless a rule covers the prefix', async () => {
  const versioning = (status) => ({ body: `<VersioningConfiguration>${status}</VersioningConfiguration>` });
  const enabled = versioning('<Status>Enabled</Status>');
  const rule = (prefix) => ({
    body: `<LifecycleConfiguration><Rule><Status>Enabled</Status><Filter><Prefix>${prefix}</Prefix></Filter>
      <NoncurrentVersionExpiration><NoncurrentDays>1</NoncurrentDays></NoncurrentVersionExpiration>
      </Rule></LifecycleConfiguration>`,
  });
  const keeps = (...answers) => answering(answers, () => s3.keepsDeletedBytes());
  expect(await keeps(versioning(''))).toBe(false);
  expect(await keeps(enabled, refusal(404, 'NoSuchLifecycleConfiguration'))).toBe(true);
  expect(await keeps(enabled, rule('logs/'))).toBe(true);
  expect(await keeps(enabled, rule('files/'))).toBe(false);
});
