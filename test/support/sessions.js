import { setTimeout as sleep } from 'node:timers/promises';
import { putBytes } from './workspace.js';

/** Sends bytes through an upload session and completes it, without waiting for it to end. */
export async function completeSession(api, bucketId, key, bytes, more = {}) {
  const cut = key.lastIndexOf('/') + 1;
  const file = { path: key.slice(0, cut), filename: key.slice(cut), size: Buffer.byteLength(bytes), ...more };
  const batch = await api.ok('POST', '/api/upload-batches', { body: { bucketId, files: [file] } });
  const [{ id, uploadUrl }] = batch.files;
  await putBytes(uploadUrl, bytes);
  await api.ok('POST', `/api/upload-sessions/${id}/complete`);
  return {
    id,
    /** Resolves with the session once it is past `committing`. */
    async ended() {
      for (;;) {
        const [session] = (await api.ok('GET', `/api/upload-batches/${batch.id}`)).files;
        if (session.status !== 'committing') return session;
        await sleep(10);
      }
    },
  };
}
