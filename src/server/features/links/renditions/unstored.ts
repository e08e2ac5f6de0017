import { renderImage, type Transform } from '../../../platform/images/index.js';
import { MiB } from '../../../platform/sizes.js';
import type { Services } from '../../feature.js';
import { blobOf, type StoredFile } from './recipe.js';
import { coverOf, drawStill, requireStill } from './stills.js';
import { refuseImage, renderQueue, requireTransformable } from './variants.js';

/** Nothing is known of the picture's pixels yet, so it is taken for a large photograph. */
const assumedMemory = 200 * MiB;

/** Renders a picture, or a document's or video's cover, of bytes that are no revision and so have no place for a rendition. */
export async function renderUnstored(
  services: Services,
  file: StoredFile,
  transform: Transform,
  client: string,
): Promise<Buffer> {
  const cover = coverOf(file.mime);
  if (cover) requireStill(file, cover);
  else requireTransformable(file);
  const still = cover && (await drawStill(services, file, cover, client));
  const ticket = { workspaceId: file.workspace_id, client, memoryBytes: assumedMemory };
  return renderQueue(services)
    .run(ticket, async () => renderImage(still ?? (await services.blobs.readAll(blobOf(file))), transform))
    .catch(refuseImage);
}
