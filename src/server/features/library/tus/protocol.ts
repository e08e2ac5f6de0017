import { Server } from '@tus/server';
import { toApiError } from '../../../http/errors.js';
import type { Services } from '../../feature.js';
import { tusPrefix } from '../uploads/index.js';
import { findUpload } from './find-upload.js';
import { WaitingLocker } from './locker.js';
import { PieceStore } from './store.js';

export function createTusServer(services: Services): Server {
  const datastore = new PieceStore(services);
  return new Server({
    path: tusPrefix.slice(0, -1),
    datastore,
    locker: new WaitingLocker(),
    exposedHeaders: ['Retry-After', 'X-Error-Code'],
    // How long a request that lost its client may hold the upload against the one that resumes it.
    lockDrainTimeout: 250,
    getFileIdFromRequest: (request) => new URL(request.url).pathname.slice(tusPrefix.length),
    // These two run outside the lock, so a long join holds up no other request.
    async onIncomingRequest({ method }, token) {
      await (method === 'DELETE' ? findUpload(services, token) : datastore.finish(token));
    },
    async onUploadFinish(_request, upload) {
      await datastore.finish(upload.id);
      return {};
    },
    onResponseError(request, error) {
      if ('status_code' in error) return undefined;
      const refusal = toApiError(error);
      for (const [name, value] of Object.entries(refusal.headers)) request.runtime?.node?.res?.setHeader(name, value);
      if (refusal.status >= 500 && refusal !== error) services.log.error({ err: error }, 'resumable upload failed');
      return { status_code: refusal.status, body: `${refusal.message}\n` };
    },
  });
}
