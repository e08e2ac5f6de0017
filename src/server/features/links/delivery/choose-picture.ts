import type { BucketSettings } from '../../../../contract/buckets.js';
import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { isVideo } from '../../../platform/video/index.js';
import type { Source } from './find-source.js';
import { makesVariant } from './image-parameters.js';
import type { DeliveryQuery } from './parse-query.js';
import type { PictureRequest } from './pictures.js';
import { atWidth, presetParameters } from './presets.js';

type Asked = Pick<DeliveryQuery, 'image' | 'preset'>;

/** The preset that the public must get this file through, if there is one. */
export const enforcedPreset = ({ mime }: { mime: string }, settings: BucketSettings): string | undefined =>
  (mime.startsWith('image/') && settings.public_preset) || undefined;

/** A preset serves every kind of file, so its `page` holds only for a PDF, and its `at` only for a video. */
function stillFor(mime: string, page: number | undefined, at: number | undefined): ImageParameters {
  if (page !== undefined && mime === 'application/pdf') return { page };
  return at !== undefined && isVideo(mime) ? { at } : {};
}

async function throughPreset(
  db: Reader,
  source: Source,
  name: string,
  image: ImageParameters,
): Promise<PictureRequest> {
  const { w, ixlib, ...still } = image;
  const hasOwnStill = Object.keys(still).length > 0;
  const { page, at, ...preset } = await presetParameters(db, source.workspace_id, name);
  if (w !== undefined && !preset.widths) fail(400, 'preset cannot be combined with w, unless it lists widths');
  if (w !== undefined && !preset.widths?.includes(w)) fail(400, `w must be one of ${preset.widths?.join(', ')}`);
  return {
    parameters: { ...atWidth(preset, w), ...(hasOwnStill ? still : stillFor(source.mime, page, at)) },
    isPreset: true,
    hasOwnStill,
  };
}

/**
 * The picture that a link asks for, under its bucket's rules; undefined for the file as it is. `public_preset` binds
 * only the public: leave it out of `settings` for anyone else.
 */
export async function choosePicture(
  db: Reader,
  source: Source,
  { image, preset }: Asked,
  settings: BucketSettings,
): Promise<PictureRequest | undefined> {
  const name = preset ?? enforcedPreset(source, settings);
  const { w, ixlib, ...others } = image;
  if (settings.public_preset) {
    const isOwn = Object.keys(others).length > 0 || (name ?? settings.public_preset) !== settings.public_preset;
    const widths = name && w ? (await presetParameters(db, source.workspace_id, settings.public_preset)).widths : [];
    if (isOwn || (w && !widths?.includes(w))) fail(403, 'This bucket serves pictures only through its public preset');
  }
  if (settings.presets_only && makesVariant(name === undefined ? image : others)) {
    fail(403, 'This bucket allows only preset transforms');
  }
  if (name !== undefined) return throughPreset(db, source, name, image);
  return makesVariant(image) ? { parameters: image, isPreset: false } : undefined;
}
