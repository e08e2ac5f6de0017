import type { ImageMetadata } from '../../../../contract/files.js';
import { ApiError, fail } from '../../../http/errors.js';
import {
  ImageBusyError,
  ImageError,
  isRaster,
  maxSourceBytes,
  memoryForRender,
  RenderQueue,
  renderImage,
  type Transform,
} from '../../../platform/images/index.js';
import { MiB } from '../../../platform/sizes.js';
import { perServer, type Services } from '../../feature.js';
import { makeRoomForVariant } from './limits.js';
import { obtainRendition, type Rendition } from './obtain.js';
import { blobOf, type Original } from './recipe.js';

/** An original with its stored metadata, as JSON. */
export type Picture = Original & { metadata: string };

export interface VariantPlan {
  /** The resolved parameters, so that two spellings of one transform share a variant. */
  key: string;
  transform: Transform;
  /** The workspace defined it, so it counts toward no limit and visitors cannot crowd it out. */
  isPreset: boolean;
  /** The file that `transform.mark` draws. */
  mark?: Picture | undefined;
}

export const renderQueue = perServer(() => new RenderQueue());

/** Undefined where the picture's header could not be read. */
export const headerOf = ({ metadata }: Picture): ImageMetadata | undefined => JSON.parse(metadata).image;

export function requireTransformable({ mime, size }: { mime: string; size: number }): void {
  if (!isRaster(mime)) fail(415, 'Transforms supported only for raster images');
  if (size > maxSourceBytes) fail(413, `Images over ${maxSourceBytes / MiB} MiB are not transformed`);
}

/** The stored variant, rendered first if need be. `client` is whose turn in the queue the render takes. */
export function variantOf(services: Services, picture: Picture, plan: VariantPlan, client: string): Promise<Rendition> {
  requireTransformable(picture);
  return obtainRendition(services, picture, {
    kind: plan.isPreset ? 'preset' : 'variant',
    key: plan.key,
    makeRoom: plan.isPreset ? undefined : (db, workspace) => makeRoomForVariant(services, db, workspace, picture),
    async produce(stage) {
      const bytes = await render(services, picture, plan, client).catch(refuseImage);
      // Variants that are stored together share their flushes and commits.
      await renderQueue(services).lull();
      const blob = await stage([bytes], bytes.length);
      services.blobs.cache.keep(blob, bytes);
      return { blob, mime: `image/${plan.transform.format}` };
    },
  });
}

/** Waits for a worker, and only then reads the original, so that the queue holds no pictures. */
async function render(services: Services, picture: Picture, { transform, mark }: VariantPlan, client: string) {
  const { blobs } = services;
  const read = (file: Original) => blobs.cache.get(blobOf(file)) ?? blobs.readAll(blobOf(file));
  const probed = headerOf(picture);
  // From the stored metadata, so that a picture beyond the limits is refused without a read or a wait.
  const memoryBytes =
    picture.size + (mark?.size ?? 0) + (probed ? memoryForRender(probed, transform, mark && headerOf(mark)) : 0);
  return renderQueue(services).run({ workspaceId: picture.workspace_id, client, memoryBytes }, async () =>
    renderImage(await read(picture), transform, { probed, mark: mark && (await read(mark)) }),
  );
}

/** Turns what a render throws into a refusal. */
export function refuseImage(error: unknown): never {
  if (error instanceof ImageBusyError) throw new ApiError(503, error.message, { 'Retry-After': '5' });
  throw error instanceof ImageError ? new ApiError(422, error.message) : error;
}
