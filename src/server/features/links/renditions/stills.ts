import { ApiError, fail } from '../../../http/errors.js';
import { RenderQueue } from '../../../platform/images/index.js';
import { maxPagedPdfBytes, PdfError, renderPage } from '../../../platform/pdf/index.js';
import { MiB } from '../../../platform/sizes.js';
import { extractFrame, isVideo, maxFramedVideoBytes, VideoError } from '../../../platform/video/index.js';
import { perServer, type Services } from '../../feature.js';
import { makeRoomForStill } from './limits.js';
import { obtainRendition } from './obtain.js';
import { requirePrograms } from './programs.js';
import { blobOf, type Original, type StoredFile } from './recipe.js';
import { type Picture, refuseImage } from './variants.js';

/** A page of a PDF, or the frame of a video at some seconds. A `poster` is an early frame, past any fade from black. */
export type StillChoice = { page: number } | { at: number | 'poster' };

/** Child processes have a queue of their own, so that slow documents do not hold up pictures. */
const queueOf = perServer(() => new RenderQueue());

export const stillKey = (choice: StillChoice): string => ('page' in choice ? `page ${choice.page}` : `at ${choice.at}`);

/** The still that stands for a file, if it is of a kind that has any. */
export function coverOf(mime: string): StillChoice | undefined {
  if (mime === 'application/pdf') return { page: 1 };
  return isVideo(mime) ? { at: 'poster' } : undefined;
}

/** Refuses a still that this file, or this server, cannot give. */
export function requireStill({ mime, size }: Pick<Original, 'mime' | 'size'>, choice: StillChoice): void {
  const isPage = 'page' in choice;
  if (isPage && mime !== 'application/pdf') fail(415, 'page works only on a PDF');
  if (!isPage && !isVideo(mime)) fail(415, 'at works only on a video');
  const maxBytes = isPage ? maxPagedPdfBytes : maxFramedVideoBytes;
  if (size > maxBytes) fail(413, `No picture is made of a ${isPage ? 'PDF' : 'video'} over ${maxBytes / MiB} MiB`);
}

/** As a PNG, once the client's turn has come. */
export async function drawStill(
  services: Services,
  file: StoredFile,
  choice: StillChoice,
  client: string,
): Promise<Buffer> {
  const { blobs, settings } = services;
  await requirePrograms(settings, 'page' in choice ? 'pdf' : 'video');
  const source = { size: file.size, open: () => blobs.stream(blobOf(file)) };
  return queueOf(services)
    .run({ workspaceId: file.workspace_id, client, memoryBytes: 0 }, async () => {
      await blobs.requireRoom(file.size);
      return 'page' in choice
        ? renderPage(settings.dataDir, source, choice.page)
        : extractFrame(settings.dataDir, source, choice.at);
    })
    .catch((error) => refuse(services, file, error));
}

function refuse({ log }: Services, file: StoredFile, error: unknown): never {
  if (!(error instanceof PdfError || error instanceof VideoError)) return refuseImage(error);
  log.info({ blob: file.blob_id, cause: error.message, engine: error.cause }, 'cannot draw a page or frame');
  throw new ApiError(422, error.message);
}

/** The still as a picture to make variants from. It is stored, so that each further size costs no child process. */
export async function stillOf(
  services: Services,
  original: Original,
  choice: StillChoice,
  client: string,
): Promise<Picture> {
  requireStill(original, choice);
  const { blob, mime } = await obtainRendition(services, original, {
    kind: 'still',
    key: stillKey(choice),
    makeRoom: (db) => makeRoomForStill(db, original),
    async produce(stage) {
      const png = await drawStill(services, original, choice, client);
      return { blob: await stage([png], png.length), mime: 'image/png' };
    },
  });
  // A PNG states its width and height right after its signature.
  const size = await services.blobs.readAll(blob, { start: 16, end: 23 });
  const image = { width: size.readUInt32BE(0), height: size.readUInt32BE(4), format: 'PNG', mode: 'RGB' };
  const metadata = JSON.stringify({ image: { ...image, animated: false, frames: 1 } });
  const { id: blob_id, sha256, wrapped_key } = blob;
  return { ...original, mime, metadata, blob_id, size: blob.size, sha256, wrapped_key };
}
