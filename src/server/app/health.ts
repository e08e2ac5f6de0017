import type { Services } from '../features/feature.js';
import { ApiError } from '../http/errors.js';
import { sendJson } from '../http/respond.js';
import type { Mount } from '../http/route.js';
import { readInstallValue } from './install-identity.js';

/** `/healthz` says that the process lives; `/readyz`, that it can write to its database and reach its store. */
export function healthMounts({ db, blobs }: Services): Mount[] {
  const live: Mount['handle'] = (_request, response) => sendJson(response, 200, { status: 'ok' });
  const ready: Mount['handle'] = async (_request, response) => {
    const [installId, owner] = await Promise.all([
      readInstallValue(db, 'id'),
      blobs.store.readOwner().catch(() => null),
      db.requireWritable(),
    ]);
    if (owner !== installId) throw new ApiError(503, 'The storage is not available');
    sendJson(response, 200, { status: 'ready' });
  };
  return [
    { origin: 'base', prefix: '/healthz', everyRole: true, handle: live },
    { origin: 'base', prefix: '/readyz', everyRole: true, handle: ready },
    asMinio('live', live),
    asMinio('ready', ready),
    // What `mc ready` asks.
    asMinio('cluster', ready),
  ];
}

/** For health checks that were written for MinIO. A signed request for the same path means an object. */
function asMinio(check: string, handle: Mount['handle']): Mount {
  const prefix = `/minio/health/${check}`;
  return { origin: 's3', prefix, accepts: ({ url, headers }) => url === prefix && !headers.authorization, handle };
}
