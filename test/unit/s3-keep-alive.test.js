import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { S3Error } from '../../dist/server/features/s3/protocol/errors.js';
import { sendS3Error, sendXml, withKeepAlive } from '../../dist/server/features/s3/protocol/respond.js';
import { s3ClientFor } from '../support/s3.js';

afterEach(() => vi.useRealTimers());

/** Completes an upload through the SDK, against work that takes a minute and then ends as `finish` does. */
async function completeSlowly(finish) {
  const sent = [];
  const server = createServer(async (_, response) => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const work = new Promise(setImmediate).then(async () => {
      for (let wait = 0; wait < 6; wait++) {
        vi.advanceTimersByTime(10_000);
        sent.push(response.socket.bytesWritten);
      }
      return finish();
    });
    await withKeepAlive(response, work).then(
      (xml) => sendXml(response, 'CompleteMultipartUploadResult', xml),
      (error) => sendS3Error(console, response, error),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const key = { endpoint: `http://127.0.0.1:${server.address().port}`, accessKeyId: 'a', secretAccessKey: 'b' };
  const completing = s3ClientFor(Date, key).completeMultipartUpload({ Bucket: 'b', Key: 'k', UploadId: 'u' });
  return { result: await completing.catch((error) => error), sent };
}

test('long work sends bytes all along, and the client still reads its result', async () => {
  const { result, sent } = await completeSlowly(() => '<ETag>done</ETag>');
  expect(result.ETag).toBe('done');
  expect(new Set([0, ...sent]).size).toBe(7);
});

test('a failure after the 200 still reaches the client as one', async () => {
  const { result } = await completeSlowly(() => Promise.reject(new S3Error('QuotaExceeded')));
  expect(result).toMatchObject({ Code: 'QuotaExceeded' });
});
