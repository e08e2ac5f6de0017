import { parentPort } from 'node:worker_threads';
import { type Digest, type DigestRequest, inlineDigest } from './digest.js';

const open = new Map<number, { digest: Digest; length: number }>();

parentPort?.on('message', async (request: DigestRequest) => {
  const entry = open.get(request.id) ?? { digest: inlineDigest(), length: 0 };
  if ('bytes' in request) {
    const { bytes } = request;
    open.set(request.id, entry);
    entry.digest.update(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    entry.length += bytes.length;
    parentPort?.postMessage(bytes, [bytes.buffer as ArrayBuffer]);
  } else {
    open.delete(request.id);
    parentPort?.postMessage({ ...(await entry.digest.finish()), length: entry.length });
  }
});
