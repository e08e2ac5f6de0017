import { ApiError } from '../../http/errors.js';
import type { Representation } from '../../http/send-bytes.js';
import { bucketSettingsOf } from '../buckets/index.js';
import type { Services } from '../feature.js';
import { isPublic } from '../files/index.js';
import { findSource, hasRevision, type Source } from './find-source.js';
import { cacheControl, cachingHeaders, contentHeaders, mustDownload } from './headers.js';
import type { Subject } from './observe.js';
import { type DeliveryQuery, parseDeliveryQuery } from './parse-query.js';
import { variantOf } from './variants.js';

/** What a URL stands for, worked out once and then shared by every request for it. */
export interface Resolution extends Subject {
  outcome: Representation | ApiError;
  /** True until the first request for a freshly made variant has been answered. */
  rendered: boolean;
}

const link = /^\/a\/([0-9a-f-]{36})(?:\?(.*))?$/i;

/** Undefined if the URL names no file. */
export async function resolveLink(services: Services, url: string): Promise<Resolution | undefined> {
  const [, assetId, search = ''] = link.exec(url) ?? [];
  if (!assetId) return undefined;
  const query = parseDeliveryQuery(search);
  const found = await findSource(services.db.read, assetId.toLowerCase(), query.version);
  if (!found) return undefined;
  const subject = { workspaceId: found.workspace_id, assetId: found.file_id, rendered: false };
  if (!isPublic(found.visibility, found.is_private)) return { ...subject, outcome: new ApiError(403, 'Forbidden') };
  if (!hasRevision(found)) return { ...subject, outcome: new ApiError(404, 'Revision not found') };
  return { ...subject, ...(await represent(services, found, query)) };
}

async function represent(services: Services, source: Source, { version, transform }: DeliveryQuery) {
  const original = { id: source.blob_id, size: source.size, wrapped_key: source.wrapped_key, sha256: source.sha256 };
  const { mime, sha256, rendered, ...blob } = transform
    ? await variantOf(services, source, transform)
    : { ...original, mime: source.mime, rendered: false };
  const name = source.filename ?? source.name;
  const filename = transform ? name.replace(/(\.[^.]*)?$/, `.${transform.format.replace('jpeg', 'jpg')}`) : name;
  const modifiedAt = version === undefined ? source.validator_at : source.created_at;
  const headers = [
    ...contentHeaders({
      mime,
      filename,
      sha256,
      download: mustDownload(mime, bucketSettingsOf({ settings: source.bucket_settings })),
    }),
    ...cachingHeaders(source.file_id, version === undefined ? cacheControl.stable : cacheControl.pinned),
    ...['Last-Modified', new Date(Math.min(modifiedAt, services.clock.now())).toUTCString()],
    ...['Access-Control-Allow-Origin', '*'],
  ];
  return { rendered, outcome: { blob, headers, etag: `"${sha256}"`, modifiedAt } };
}
