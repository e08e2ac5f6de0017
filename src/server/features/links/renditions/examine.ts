import type { MediaFacts } from '../../../../contract/media-facts.js';
import { day, minute } from '../../../platform/clock.js';
import { prepared } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import { ImageError, isRaster, memoryForRender, placeholderOf } from '../../../platform/images/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { countPages, maxPagedPdfBytes, PdfError, renderPage } from '../../../platform/pdf/index.js';
import { examineRecording, maxFramedVideoBytes, VideoError } from '../../../platform/video/index.js';
import type { Services } from '../../feature.js';
import { revisionCommitted } from '../../library/files/index.js';
import { addMediaFacts, postponeMediaFacts, storeMediaFacts } from '../../library/media-facts/index.js';
import { missingProgram } from './programs.js';
import { blobOf } from './recipe.js';
import { headerOf, type Picture, renderQueue } from './variants.js';

/** How long a node has for one file, and how long a file waits after a passing failure. */
const lease = 10 * minute;

const isRecording = (mime: string): boolean => /^(video|audio)\//.test(mime);

/** One row, so that an upload pays for no job. */
export const noteNewMedia = on(revisionCommitted, async (tx, { revision }) => {
  const { width, height, mime } = revision;
  if (width !== null) await addMediaFacts(tx, revision, { width, height });
  else if (mime === 'application/pdf' || isRecording(mime)) await addMediaFacts(tx, revision, {});
});

/** No decoder sees a file before the scanner has passed it. */
const selectDue = prepared((db, { now }: { now: number }) =>
  db
    .selectFrom('media_facts')
    .innerJoin('revisions', (join) =>
      join.onRef('revisions.file_id', '=', 'media_facts.file_id').onRef('revisions.number', '=', 'media_facts.number'),
    )
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['revisions.file_id', 'revisions.number', 'revisions.id as revision_id', 'revisions.workspace_id'])
    .select(['facts', 'due_at', 'mime', 'revisions.metadata', 'blob_id', 'blobs.size', 'blobs.sha256', 'wrapped_key'])
    .where('due_at', '<=', now)
    .where((row) => row.or([row('scan_status', 'is', null), row('scan_status', '=', 'clean')]))
    .orderBy('due_at')
    .limit(1),
);

async function examine(services: Services, file: Picture, signal: AbortSignal): Promise<Partial<MediaFacts>> {
  const { blobs, settings } = services;
  const header = headerOf(file);
  if (isRaster(file.mime) && header) {
    const memoryBytes = file.size + memoryForRender(header, { width: 1, format: 'png', quality: 0 });
    const ticket = { workspaceId: file.workspace_id, client: 'placeholders', memoryBytes };
    return renderQueue(services).run(ticket, async () => placeholderOf(await blobs.readAll(blobOf(file))));
  }
  const source = { size: file.size, open: () => blobs.stream(blobOf(file)) };
  if (file.size > (isRecording(file.mime) ? maxFramedVideoBytes : maxPagedPdfBytes)) return {};
  await blobs.requireRoom(file.size);
  if (isRecording(file.mime)) {
    const { poster, ...facts } = await examineRecording(settings.dataDir, source, signal);
    return { ...(poster && (await placeholderOf(poster))), ...facts };
  }
  const pages = await countPages(settings.dataDir, source, signal);
  return { pages, ...(await placeholderOf(await renderPage(settings.dataDir, source, 1, signal))) };
}

/** Works through new uploads first, then through the files that an upgrade found. */
export const examineMedia = (services: Services): Chore => ({
  name: 'examine pictures, documents and recordings',
  every: 0,
  async run(signal) {
    const { db, clock, log, settings } = services;
    while (!signal.aborted) {
      const [file] = await selectDue(db.read, { now: clock.now() });
      if (!file) return;
      const isBlocked =
        !isRaster(file.mime) && (await missingProgram(settings, isRecording(file.mime) ? 'video' : 'pdf'));
      const isMine = await db.write((tx) => postponeMediaFacts(tx, file, clock.now() + (isBlocked ? day : lease)));
      if (!isMine || isBlocked) continue;
      try {
        const { thumbhash = null, color = null, ...sizes } = await examine(services, file, signal).catch(ifUnreadable);
        // The database is not encrypted, so it must not hold a likeness of a file that is.
        const facts = { ...JSON.parse(file.facts), ...sizes, ...(file.wrapped_key === null && { thumbhash, color }) };
        await db.write((tx) => storeMediaFacts(tx, file, facts));
      } catch (error) {
        log.debug({ err: error, revisionId: file.revision_id }, 'a file will be examined later');
      }
    }
  },
});

/** A broken file has no more to tell, however often it is asked. */
function ifUnreadable(error: unknown): Partial<MediaFacts> {
  if (error instanceof ImageError || error instanceof PdfError || error instanceof VideoError) return {};
  throw error;
}
