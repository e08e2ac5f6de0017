import { lockRows } from '../../../platform/db/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { handle, Job, type JobHandler } from '../../../platform/jobs/index.js';
import { canExtractText, extractText, maxTextSourceBytes, PdfError } from '../../../platform/pdf/index.js';
import type { Services } from '../../feature.js';
import { revisionCommitted } from '../files/index.js';
import { fold, normalize, scopeTokenOf } from './fold.js';

const maxTextLength = 200_000;

const pdfTextJob = new Job<{ revisionId: string }>('search.pdf-text', { attempts: 5, concurrency: 1 });

export const queuePdfText = ({ jobs }: Services): Listener =>
  on(revisionCommitted, async (tx, { revision }) => {
    if (revision.mime !== 'application/pdf' || revision.byte_size > maxTextSourceBytes) return;
    await jobs.enqueue(tx, pdfTextJob, { revisionId: revision.id }, { workspaceId: revision.workspace_id });
  });

export const indexPdfText = ({ db, blobs, settings, log }: Services): JobHandler =>
  handle(pdfTextJob, async ({ revisionId }, { signal }) => {
    const source = await db.read
      .selectFrom('revisions')
      .innerJoin('files', 'files.id', 'revisions.file_id')
      .select(['blob_id', 'bucket_id', 'files.workspace_id'])
      .where('revisions.id', '=', revisionId)
      .executeTakeFirst();
    const blob = source && (await blobs.find(db.read, source.blob_id));
    // The index is not encrypted, so it must not hold the text of a file that is.
    if (!source || !blob || blob.wrapped_key !== null) return;
    if (!canExtractText()) return log.info({ revisionId }, 'a PDF is not indexed: pdftotext is not installed');

    const pdf = { size: blob.size, open: () => blobs.stream(blob) };
    const text = await extractText(settings.dataDir, pdf, maxTextLength, signal).catch((error) => {
      if (!(error instanceof PdfError)) throw error;
      log.info({ revisionId, cause: error.message }, 'a PDF is not indexed');
    });
    if (!text) return;
    const { workspace_id, bucket_id } = source;
    const row = {
      revision_id: revisionId,
      workspace_id,
      bucket_id,
      marks: scopeTokenOf(workspace_id) + scopeTokenOf(bucket_id),
      text: normalize(text),
      folded: fold(text),
    };
    await db.write(async (tx) => {
      if (
        !(await lockRows(tx, tx.selectFrom('revisions').select('id').where('id', '=', revisionId)).executeTakeFirst())
      )
        return;
      await tx
        .insertInto('search_texts')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
  });
