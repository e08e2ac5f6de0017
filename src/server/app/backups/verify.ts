import type { Services } from '../../features/feature.js';
import { recordFinding } from '../../features/library/scrub/index.js';
import { type BlobReport, eachBlob, type OnProgress } from '../../features/operator/backups/index.js';
import { diagnoseBlob, type StoredBlob, withCollectionPaused } from '../../platform/blobs/index.js';
import type { Reader } from '../../platform/db/index.js';
import { StartupError } from '../../platform/errors.js';
import { repairFrom } from './repair.js';

export interface VerifyResult extends BlobReport {
  /** Ids in the store that the database has never heard of. */
  strays: string[];
  /** Ids that were put back from the backup. They are not among the problems. */
  repaired: string[];
}

const step = 500;

async function* namedBlobs(db: Reader): AsyncIterable<StoredBlob> {
  for (let after = ''; ; ) {
    const page = await db
      .selectFrom('blobs')
      .selectAll()
      .where('refs', '>', 0)
      .where('id', '>', after)
      .orderBy('id')
      .limit(step)
      .execute();
    yield* page;
    if (page.length < step) return;
    after = page.at(-1)?.id as string;
  }
}

/** Reads every blob that the database names, compares it with its hash, and mends what it can from `backup`. */
export async function verify(
  services: Services,
  backup: string | undefined,
  onProgress: OnProgress,
): Promise<VerifyResult> {
  const { db, blobs, clock } = services;
  const { store, keys } = blobs;
  const repair = backup === undefined ? undefined : await repairFrom(backup, services);
  const repaired: string[] = [];
  async function check(blob: StoredBlob) {
    if (blob.wrapped_key !== null && !keys.canUnwrap(blob.wrapped_key)) {
      throw new StartupError(
        'Some files are encrypted with a key that HOLDFAST_ENCRYPTION_KEY lacks, so they cannot be checked.',
      );
    }
    const problem = await diagnoseBlob(store, keys, blob);
    // Recorded first, so that servers refuse the blob while it is being put back.
    await recordFinding(services, blob.id, problem);
    if (!problem || !(await repair?.(blob))) return problem;
    await recordFinding(services, blob.id, undefined);
    repaired.push(blob.id);
    return undefined;
  }
  return withCollectionPaused(db, clock, async () => {
    const report = await eachBlob(() => namedBlobs(db.read), check, onProgress);
    const strays = [] as string[];
    const listed = [] as string[];
    const sift = async (ids: string[]) => {
      const known =
        ids.length === 0 ? [] : await db.read.selectFrom('blobs').select('id').where('id', 'in', ids).execute();
      strays.push(...ids.filter((id) => !known.some((row) => row.id === id)));
    };
    for await (const id of store.list()) if (listed.push(id) === step) await sift(listed.splice(0));
    await sift(listed);
    return { ...report, strays, repaired };
  });
}

/** What a blob is, in words that lead to the file. */
export async function describeBlob({ db }: Services, id: string): Promise<string> {
  const revisions = await db.read
    .selectFrom('revisions')
    .innerJoin('files', 'files.id', 'revisions.file_id')
    .select(['files.id', 'key', 'number'])
    .where('blob_id', '=', id)
    .execute();
  const places = revisions.map(({ id: assetId, key, number }) => `revision ${number} of ${key} (${assetId})`);
  return places.join(', ') || 'a variant, a converted file or a waiting upload';
}
