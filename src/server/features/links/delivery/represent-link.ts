import type { BucketSettings } from '../../../../contract/buckets.js';
import { fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import type { Reader } from '../../../platform/db/index.js';
import { restrictsCountries } from '../../core/access/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { isClean, isPublic } from '../../library/files/index.js';
import { contentOf, type DeliveryContent } from './content.js';
import { type FileLookup, findSource, requireServable, type Source } from './find-source.js';
import { cacheControl, cachingHeaders, stableCacheControl } from './headers.js';
import { ImagePage } from './image-page.js';
import { makesVariant } from './image-parameters.js';
import type { DeliveryQuery } from './parse-query.js';
import { planVariant } from './plan-variant.js';
import { presetParameters } from './presets.js';

/** The revision that the public gets, and since when the link has stood for it. */
async function chooseRevision(
  db: Reader,
  found: FileLookup,
  isPinned: boolean,
  settings: BucketSettings,
): Promise<[Source, number]> {
  if (found.published_at === null) fail(404, 'Revision not found');
  if (isPinned) return [requireServable(found), found.created_at as number];
  if (!isClean(found.scan_status) && settings.serve_last_clean && found.fallback_number !== null) {
    const fallback = await findSource(db, found.file_id, found.fallback_number);
    // Dated before the waiting revision, or caches would keep these bytes once that one is clean.
    if (fallback?.revision_id && isClean(fallback.scan_status))
      return [requireServable(fallback), found.validator_at - second];
  }
  return [requireServable(found), found.validator_at];
}

/** What to answer a visitor who may see the file. `accepted` lists the modern formats that their browser takes. */
export async function representLink(
  services: Services,
  found: FileLookup,
  { version, image, preset, showcase, download }: DeliveryQuery,
  accepted: string[],
): Promise<DeliveryContent | ImagePage> {
  const { db, clock } = services;
  const settings = bucketSettingsOf({ settings: found.bucket_settings });
  const [source, changedAt] = await chooseRevision(db.read, found, version !== undefined, settings);
  const caching = (isFixed: boolean) => {
    const shared = isFixed && version !== undefined ? cacheControl.pinned : stableCacheControl(settings);
    if (!isPublic(source.visibility, source.is_private)) return cachingHeaders(source.file_id, cacheControl.private);
    // A shared cache would hand the file to any country.
    const isRestricted = restrictsCountries({ settings: source.workspace_settings });
    return cachingHeaders(source.file_id, isRestricted ? shared.replace('public', 'private') : shared);
  };
  if (showcase) return new ImagePage(source, caching(false), { version, mayTransform: !settings.presets_only });

  if (settings.presets_only && makesVariant(image)) fail(403, 'This bucket allows only preset transforms');
  const parameters = preset === undefined ? image : await presetParameters(db.read, source.workspace_id, preset);
  const plan = makesVariant(parameters) ? planVariant(source, parameters, accepted) : undefined;
  const served = await contentOf(services, source, { plan, download, settings });
  // A preset or a focal point can change the bytes while the revision stays, so its date would mislead.
  const isFixed = preset === undefined && !plan?.usesSavedFocus;
  served.headers.push(...caching(isFixed));
  if (parameters.fm === 'auto') served.headers.push('Vary', 'Accept');
  if (!isFixed || served.blob.id !== source.blob_id) return served;
  served.headers.push('Last-Modified', new Date(Math.min(changedAt, clock.now())).toUTCString());
  return { ...served, modifiedAt: changedAt };
}
