import type { ImageParameters } from '../../../../contract/image-parameters.js';
import type { Validity } from '../../core/link-changes/index.js';
import type { Services } from '../../feature.js';
import {
  coverOf,
  headerOf,
  type Rendition,
  refuseImage,
  requireStill,
  requireTransformable,
  type StillChoice,
  stillKey,
  stillOf,
  variantOf,
} from '../renditions/index.js';
import type { Source } from './find-source.js';
import { planTransform, thumbnail, variantKey } from './plan-variant.js';
import { requireMark } from './watermarks.js';

export interface Visitor {
  /** Whose turn in the queue a render takes. */
  client: string;
  /** The modern formats that their browser takes. */
  accepted: string[];
  /** Where the answer is kept, it is told what else the answer depends on. */
  validity?: Validity;
}

export interface PictureRequest {
  parameters: ImageParameters;
  /** Whether the parameters come from a preset. */
  isPreset: boolean;
  /** A visitor's choice among a file's countless pages and frames, which counts as a variant even beside a preset. */
  hasOwnStill?: boolean;
}

export interface RenderedPicture extends Rendition {
  usesSavedFocus: boolean;
  mark: Source | undefined;
}

function stillChoiceOf({ page, at }: ImageParameters): StillChoice | undefined {
  if (page !== undefined) return { page };
  return at === undefined ? undefined : { at: Number(at.toFixed(3)) };
}

/** The variant that image parameters stand for. With `finalWidth`, a smaller copy of it. */
export async function pictureFor(
  services: Services,
  source: Source,
  { parameters, isPreset, hasOwnStill }: PictureRequest,
  { client, accepted, validity }: Visitor,
  finalWidth?: number,
): Promise<RenderedPicture> {
  const still = stillChoiceOf(parameters);
  if (still) requireStill(source, still);
  else requireTransformable(source);
  const use = { workspaceId: source.workspace_id, isInPreset: isPreset, validity };
  const mark = parameters.mark === undefined ? undefined : await requireMark(services.db.read, parameters.mark, use);
  const picture = still ? await stillOf(services, source, still, client) : source;

  const { focal_x: x, focal_y: y } = source;
  const subject = { header: headerOf(picture), savedFocus: x === null || y === null ? undefined : { x, y }, accepted };
  try {
    // A still is kept as PNG, which is no format to send a photograph in.
    const planned = planTransform(still ? { fm: 'jpg', ...parameters } : parameters, subject);
    const transform = { ...planned.transform, finalWidth };
    const key = variantKey(transform, { still: still && stillKey(still), mark: mark?.revision_id });
    const rendition = await variantOf(
      services,
      picture,
      { key, transform, isPreset: isPreset && !hasOwnStill, mark },
      client,
    );
    return { ...rendition, usesSavedFocus: planned.usesSavedFocus, mark };
  } catch (error) {
    return refuseImage(error);
  }
}

/** Refuses a file that can have no thumbnail, with 415 or 413. */
export function requireThumbnail(file: { mime: string; size: number }): void {
  const cover = coverOf(file.mime);
  if (cover) requireStill(file, cover);
  else requireTransformable(file);
}

/** Of a picture, a PDF's first page or a video's poster. It counts toward no limit. */
export async function thumbnailOf(services: Services, source: Source, client: string): Promise<Rendition> {
  const cover = coverOf(source.mime);
  const picture = cover ? await stillOf(services, source, cover, client) : source;
  return variantOf(services, picture, { key: 'thumbnail', transform: thumbnail, isPreset: true }, client);
}
