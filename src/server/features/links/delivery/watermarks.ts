import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { isRaster, maxSourceBytes } from '../../../platform/images/index.js';
import type { Validity } from '../../core/link-changes/index.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { isClean, isPublic } from '../../library/files/index.js';
import { type FileLookup, findSource, type Source, standInFor } from './find-source.js';

export interface MarkUse {
  workspaceId: string;
  /** A preset is the workspace's own choice, so it may name a file that visitors could not fetch. */
  isInPreset: boolean;
  validity?: Validity | undefined;
}

/** Whether anyone can fetch the file as it is, so that drawing it reveals nothing. */
function isOpenToAll(mark: FileLookup): boolean {
  const settings = bucketSettingsOf({ settings: mark.bucket_settings });
  return isPublic(mark.visibility, mark.is_private) && !settings.public_preset && !settings.presets_only;
}

/** The revision to draw, or undefined if this use may not draw the file. */
export async function findMark(db: Reader, assetId: string, use: MarkUse): Promise<Source | undefined> {
  use.validity?.dependOn(assetId);
  let found = await findSource(db, assetId, undefined);
  if (found && use.validity) {
    // A subject must be named before it is read, and only the file tells which bucket it is in.
    use.validity.dependOn(found.bucket_id);
    found = await findSource(db, assetId, undefined);
  }
  if (found?.workspace_id !== use.workspaceId || !(use.isInPreset || isOpenToAll(found))) return undefined;
  const mark = isClean(found.scan_status) ? (found as Source) : await standInFor(db, found);
  return mark && isRaster(mark.mime) && mark.size <= maxSourceBytes ? mark : undefined;
}

/** One refusal for every cause, so that it tells nothing about a file that the visitor may not see. */
export const requireMark = async (db: Reader, assetId: string, use: MarkUse): Promise<Source> =>
  (await findMark(db, assetId, use)) ??
  fail(403, `The watermark is not available: mark must name a clean${use.isInPreset ? '' : ', public'} raster image`);
