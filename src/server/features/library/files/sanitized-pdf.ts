import { LRUCache } from 'lru-cache';
import { ApiError, fail } from '../../../http/errors.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { minute } from '../../../platform/clock.js';
import { lockRows, prepared } from '../../../platform/db/index.js';
import { PdfError, sanitizePdf } from '../../../platform/pdf/index.js';
import { SingleFlight } from '../../../platform/single-flight.js';
import { perServer, type Services } from '../../feature.js';
import { stageUpload } from './stage-upload.js';

export interface SanitizedPdf extends StoredBlob {
  /** Whether it had to be made for this request. */
  rendered: boolean;
}

/** A file that cannot be sanitised must not cost a process for every visitor. */
const failureLife = 10 * minute;

const stateOf = perServer(() => ({
  making: new SingleFlight<SanitizedPdf>(),
  failures: new LRUCache<string, { error: ApiError; until: number }>({ max: 1000 }),
}));

const stored = prepared((db, { revisionId }: { revisionId: string }) =>
  db
    .selectFrom('sanitized_pdfs')
    .innerJoin('blobs', 'blobs.id', 'sanitized_pdfs.blob_id')
    .select(['blobs.id', 'size', 'sha256', 'md5', 'wrapped_key'])
    .where('revision_id', '=', revisionId),
);

/** The copy that `pdf_sanitize_enabled` serves, made on first use. 422 if there can be none; 503 when too many wait. */
export async function sanitizedPdfOf(services: Services, revisionId: string): Promise<SanitizedPdf> {
  const [found] = await stored(services.db.read, { revisionId });
  if (found) return { ...found, rendered: false };
  const { making, failures } = stateOf(services);
  const failure = failures.get(revisionId);
  if (failure && failure.until > services.clock.now()) throw failure.error;
  return making.run(revisionId, () =>
    makeCopy(services, revisionId).catch((error) => refuse(services, revisionId, error)),
  );
}

function refuse(services: Services, revisionId: string, cause: unknown): never {
  if (!(cause instanceof PdfError)) throw cause;
  if (cause.kind === 'busy') throw new ApiError(503, cause.message, { 'Retry-After': '5' });
  const error = new ApiError(422, {
    code: 'pdf_sanitize_failed',
    message: `This PDF cannot be sanitised. ${cause.message}`,
  });
  stateOf(services).failures.set(revisionId, { error, until: services.clock.now() + failureLife });
  throw error;
}

async function makeCopy(services: Services, revisionId: string): Promise<SanitizedPdf> {
  const { db, blobs, settings } = services;
  const selectRevision = db.read
    .selectFrom('revisions')
    .select(['blob_id', 'workspace_id'])
    .where('id', '=', revisionId);
  const revision = await selectRevision.executeTakeFirst();
  const original = revision && (await blobs.find(db.read, revision.blob_id));
  if (!revision || !original) fail(404, 'Revision not found');

  const bytes = await sanitizePdf(settings.dataDir, { size: original.size, open: () => blobs.stream(original) });
  const blob = await stageUpload(services, revision.workspace_id, [bytes], {
    size: bytes.length,
    encrypt: original.wrapped_key !== null,
  });
  const [kept] = await db.write(async (tx) => {
    if ((await tx.executeQuery(lockRows(tx, selectRevision))).rows.length === 0) return [];
    await blobs.adopt(tx, blob);
    // Another node may have been quicker. Both then serve its copy, so that ranges of one ETag always fit together.
    await tx
      .insertInto('sanitized_pdfs')
      .values({ revision_id: revisionId, blob_id: blob.id })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return stored(tx, { revisionId });
  });
  return { ...(kept ?? fail(404, 'Revision not found')), rendered: true };
}
