import { ApiError, fail } from '../../http/errors.js';
import type { Mount } from '../../http/route.js';
import { sendRepresentation } from '../../http/send-bytes.js';
import type { Services } from '../feature.js';
import { deliveryMeter } from '../plans/index.js';
import { cacheControl, contentHeaders, mustDownload } from './headers.js';

const prefix = '/t/';

export interface TemporaryLink {
  blobId: string;
  mime: string;
  filename: string;
  download: boolean;
  /** The workspace whose delivery allowance the bytes count against, if any. */
  meterWorkspaceId?: string;
}

/** A short-lived URL for any stored bytes: a preview, a download, a converted file. It dies with the last row that names them. */
export function temporaryUrlFor({ settings, secrets, clock }: Services, link: TemporaryLink, life: number): string {
  const claim = Buffer.from(JSON.stringify({ ...link, expiresAt: clock.now() + life })).toString('base64url');
  return `${settings.deliveryUrl}${prefix}${claim}.${secrets.sign('temporary-link', claim)}`;
}

export const serveTemporaryLinks = (services: Services): Mount => ({
  origin: 'delivery',
  prefix,
  async handle(request, response) {
    const { db, blobs, secrets, clock } = services;
    if (request.method !== 'GET' && request.method !== 'HEAD')
      throw new ApiError(405, 'Method Not Allowed', { Allow: 'GET, HEAD' });
    const [claim = '', signature = ''] = (request.url ?? '').slice(prefix.length).split(/[.?]/);
    if (!secrets.verify('temporary-link', claim, signature)) fail(403, 'The link is not valid');
    const link: TemporaryLink & { expiresAt: number } = JSON.parse(Buffer.from(claim, 'base64url').toString());
    if (link.expiresAt <= clock.now()) fail(403, 'The link has expired');
    const named = db.read.selectFrom('blobs').selectAll().where('id', '=', link.blobId).where('refs', '>', 0);
    const blob = (await named.executeTakeFirst()) ?? fail(404, 'The file no longer exists');
    const headers = [
      ...contentHeaders({ ...link, sha256: blob.sha256, download: link.download || mustDownload(link.mime, {}) }),
      ...['Cache-Control', cacheControl.private, 'Access-Control-Allow-Origin', '*'],
    ];
    await sendRepresentation(blobs, response, { blob, headers, etag: `"${blob.sha256}"` }, (bytes) => {
      if (link.meterWorkspaceId) deliveryMeter(services).add(link.meterWorkspaceId, bytes);
    });
  },
});
