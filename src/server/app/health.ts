import type { Services } from '../features/feature.js';
import { ApiError } from '../http/errors.js';
import { sendJson } from '../http/respond.js';
import type { Mount } from '../http/route.js';
import { readInstallValue } from './install-identity.js';

/** `/healthz` says that the process lives; `/readyz`, that it can write to its database and reach its store. */
export function healthMounts({ db, blobs }: Services): Mount[] {
  return [
    {
      origin: 'base',
      prefix: '/healthz',
      everyRole: true,
      handle: (_request, response) => sendJson(response, 200, { status: 'ok' }),
    },
    {
      origin: 'base',
      prefix: '/readyz',
      everyRole: true,
      async handle(_request, response) {
        const [installId, owner] = await Promise.all([
          readInstallValue(db, 'id'),
          blobs.store.readOwner().catch(() => null),
          db.requireWritable(),
        ]);
        if (owner !== installId) throw new ApiError(503, 'The storage is not available');
        sendJson(response, 200, { status: 'ready' });
      },
    },
  ];
}
