import { Server } from '@tus/server';
import { toApiError } from '../../../http/errors.js';
import type { Services } from '../../feature.js';
import { tusPrefix } from '../uploads/index.js';
import { findUpload } from './find-upload.js';
import { PieceStore } from './store.js';

export function createTusServer(services: Services): Server {
  const datastore = new PieceStore(services);
  return new Server({
    path: tusPrefix.slice(0, -1),
    datastore,
    // How long a request that lost its client may hold the upload against the one that resumes it.
    lockDrainTimeout: 250,
    getFileIdFromRequest: (request) => new URL(request.url).pathname.slice(tusPrefix.length),
    async onIncomingRequest(_request, token) {
      await findUpload(services, token);
    },
    async onUploadFinish(_request, upload) {
      await datastore.getUpload(upload.id);
      return {};
    },
    onResponseError(_request, error) {
      if ('status_code' in error) return undefined;
      const refusal = toApiError(error);
      if (refusal.status >= 500) services.log.error({ err: error }, 'resumable upload failed');
      return { status_code: refusal.status, body: `${refusal.message}\n` };
    },
  });
}
