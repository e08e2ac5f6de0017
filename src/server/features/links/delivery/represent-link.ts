import { fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import type { Reader } from '../../../platform/db/index.js';
import { restrictsCountries } from '../../core/access/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { isClean } from '../../library/files/index.js';
import { isNegotiated } from './choose-format.js';
import { choosePicture } from './choose-picture.js';
import { contentOf, type DeliveryContent } from './content.js';
import { type FileLookup, requireServable, type Source, standInFor } from './find-source.js';
import { cacheControl, cachingHeaders, stableCacheControl } from './headers.js';
import { ImagePage } from './image-page.js';
import type { DeliveryQuery } from './parse-query.js';
import { pictureFor, type Visitor } from './pictures.js';

export interface LinkVisitor extends Visitor {
  /** Whether they were let in by a token. Such an answer is never stored. */
  holdsToken: boolean;
}

/** The revision that the public gets, and since when the link has stood for it. */
export async function chooseRevision(db: Reader, found: FileLookup, isPinned: boolean): Promise<[Source, number]> {
  if (found.published_at === null) fail(404, 'Revision not found');
  if (isPinned) return [requireServable(found), found.created_at as number];
  const standIn = isClean(found.scan_status) ? undefined : await standInFor(db, found);
  // Dated before the waiting revision, or caches would keep these bytes once that one is clean.
  return standIn ? [standIn, found.validator_at - second] : [requireServable(found), found.validator_at];
}

/** How long, and by whom, an answer may be kept. It is `immutable` if its URL can never stand for other bytes. */
export function cacheControlFor(source: Source, { holdsToken }: LinkVisitor, isImmutable: boolean): string {
  if (holdsToken) return cacheControl.private;
  const settings = bucketSettingsOf({ settings: source.bucket_settings });
  // Where history is hidden, a pinned URL closes as soon as another revision is current.
  const shared = isImmutable && !settings.hide_history ? cacheControl.pinned : stableCacheControl(settings);
  // A shared cache would hand the file to any country.
  return restrictsCountries({ settings: source.workspace_settings }) ? shared.replace('public', 'private') : shared;
}

/** What to answer a visitor who may see the file. */
export async function representLink(
  services: Services,
  found: FileLookup,
  query: DeliveryQuery,
  visitor: LinkVisitor,
): Promise<DeliveryContent | ImagePage> {
  const { db, clock } = services;
  const { version, showcase, download } = query;
  const ofBucket = bucketSettingsOf({ settings: found.bucket_settings });
  const settings = visitor.holdsToken ? { ...ofBucket, public_preset: null } : ofBucket;
  const [source, changedAt] = await chooseRevision(db.read, found, version !== undefined);
  if (showcase) {
    const headers = cachingHeaders([source], cacheControlFor(source, visitor, false));
    return new ImagePage(source, headers, { version, mayTransform: !settings.presets_only && !settings.public_preset });
  }

  const request = await choosePicture(db.read, source, query, settings);
  const picture = request && (await pictureFor(services, source, request, visitor));
  const served = await contentOf(services, source, { picture, download, settings });
  // A preset, a focal point or a watermark can change the bytes while the revision stays, so its date would mislead.
  const isFixed = !request?.isPreset && !picture?.usesSavedFocus && !picture?.mark;
  const control = cacheControlFor(source, visitor, isFixed && version !== undefined);
  served.headers.push(...cachingHeaders(picture?.mark ? [source, picture.mark] : [source], control));
  if (request && isNegotiated(request.parameters)) served.headers.push('Vary', 'Accept');
  if (!isFixed || served.blob.id !== source.blob_id) return served;
  // It is held back to the present, unless the clock has stepped back: then that would make it fall.
  const shownAt = found.updated_at > clock.now() ? changedAt : Math.min(changedAt, clock.now());
  served.headers.push('Last-Modified', new Date(shownAt).toUTCString());
  served.modifiedAt = changedAt;
  return served;
}
