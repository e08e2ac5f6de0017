import { publicShareOperations as operations } from '../../../../contract/public-shares.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { type Route, route } from '../../../http/route.js';
import { minute } from '../../../platform/clock.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import type { Services } from '../../feature.js';
import { admit, findByToken, gate, isLocked, requireOpen } from './admit.js';
import { contentsOf, getMember, requireClean } from './contents.js';
import { grantUrl, requireFullPreviews } from './grants.js';
import { titleOf } from './queries.js';
import { takeDownload } from './take-download.js';
import { noteVisit } from './visits.js';

const readsPerClient: RateRule = { name: 'share-read', limit: 300, window: minute };
const previewLife = 5 * minute;

export const publicShareRoutes = (services: Services): Route[] => [
  route(operations.describeShare, async ({ request, params, query }) => {
    requireRate(services.limiter.hitLocal(readsPerClient, services.clients.subjectOf(request)));
    const share = requireOpen(await findByToken(services, params.token));
    if (isLocked(services, share, query.access)) return { locked: true as const, sender: share.sender };
    const contents = await contentsOf(services.db, share, query);
    if (request.method === 'GET') await noteVisit(services, request, { share_id: share.id, kind: 'view' });
    return {
      locked: false as const,
      sender: share.sender,
      kind: share.path === null ? ('file' as const) : ('folder' as const),
      name: titleOf(share),
      expiresAt: formatTimestamp(share.expires_at),
      downloadsLeft: share.max_downloads === null ? null : share.max_downloads - share.downloads,
      ...contents,
    };
  }),
  route(operations.unlockShare, async ({ request, params, body }) => {
    const share = requireOpen(await findByToken(services, params.token));
    if (share.password_hash === null) fail(401, 'This share has no password');
    return gate.unlock(services, request, share, body.password, () =>
      noteVisit(services, request, { share_id: share.id, kind: 'wrong_password' }),
    );
  }),
  route(operations.startShareDownload, async ({ request, params, query, body, header }) => {
    const key = header('idempotency-key') || undefined;
    const share = await admit(services, request, params.token, query.access, { evenIfSpent: key !== undefined });
    return takeDownload(services, request, share, body.assetId ?? query.assetId, key);
  }),
  route(operations.previewSharedFile, async ({ request, response, params, query }) => {
    if (query.thumbnail && query.stream) fail(400, 'thumbnail cannot be combined with stream');
    const share = await admit(services, request, params.token, query.access);
    if (!query.thumbnail) requireFullPreviews(share);
    const { id, number } = requireClean(await getMember(services.db.read, share, query.assetId));
    const Location = grantUrl(services, share, {
      use: query.thumbnail ? 'thumbnail' : query.stream ? 'stream' : 'preview',
      file: { assetId: id, version: number },
      expiresAt: services.clock.now() + previewLife,
    });
    response.writeHead(307, { Location, 'Cache-Control': 'no-store', 'Content-Length': 0 }).end();
  }),
];
