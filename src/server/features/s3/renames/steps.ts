import { sql } from 'kysely';
import { hour, minute } from '../../../platform/clock.js';
import { prune } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { type BucketRow, bucketSettingsOf } from '../../library/buckets/index.js';
import { applyVisibility, type Committed, type FileRow } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { Call } from '../call.js';
import { isMarkerKey } from '../objects/keys.js';
import type { RenameRow } from '../tables.js';

// S3 has no rename, so clients copy and then delete. Each step that could be part of one is noted here, for the
// credential that took it, until the delete comes or the time is up.

/** From the copy to the delete. Some tools copy a whole folder before they delete any of it. */
const renameWindow = 10 * minute;
/** From an editor's moving a file aside to its deleting that backup. It is short, because new bytes get an old link. */
const saveWindow = 2 * minute;

export const followsRenames = (bucket: BucketRow, key: string): boolean =>
  bucketSettingsOf(bucket).follow_renames === true && !isMarkerKey(key);

/** Differs after any write, rollback, move or change of visibility. */
export const stateOf = (file: FileRow): string =>
  [file.id, file.last_number, file.validator_at, file.updated_at, file.visibility, file.key].join(' ');

async function noteStep(
  { services, appKey }: Call,
  tx: LockedTx,
  source: FileRow,
  step: Pick<RenameRow, 'kind' | 'target_key' | 'target_state'>,
): Promise<void> {
  const expires_at = services.clock.now() + (step.kind === 'save' ? saveWindow : renameWindow);
  const facts = { ...step, bucket_id: source.bucket_id, source_state: stateOf(source), expires_at };
  await tx
    .insertInto('s3_renames')
    .values({ file_id: source.id, key_id: appKey.id, ...facts })
    .onConflict((conflict) => conflict.columns(['file_id', 'key_id']).doUpdateSet(facts))
    .execute();
}

/** A file that was renamed may be an editor's backup, whose old key is written next. */
export const noteMove = (call: Call, tx: LockedTx, moved: FileRow, fromKey: string): Promise<void> =>
  noteStep(call, tx, moved, { kind: 'save', target_key: fromKey, target_state: null });

/** A save goes on only while this credential alone changes the key that it has freed. */
export async function continueSave(
  { appKey }: Call,
  tx: LockedTx,
  before: FileRow | undefined,
  after: FileRow,
): Promise<void> {
  await tx
    .updateTable('s3_renames')
    .set({ target_state: stateOf(after) })
    .where((eb) =>
      eb.and({ bucket_id: after.bucket_id, target_key: after.key, key_id: appKey.id, kind: 'save' as const }),
    )
    .where('target_state', before ? '=' : 'is', before ? stateOf(before) : null)
    .execute();
}

/** Whether this credential has just moved a private file away from the key of `file`. */
async function savesPrivateFile({ services, appKey }: Call, tx: LockedTx, file: FileRow): Promise<boolean> {
  const backup = await tx
    .selectFrom('s3_renames')
    .innerJoin('files', 'files.id', 's3_renames.file_id')
    .select('files.id')
    .where('s3_renames.bucket_id', '=', file.bucket_id)
    .where('target_key', '=', file.key)
    .where('s3_renames.key_id', '=', appKey.id)
    .where('s3_renames.kind', '=', 'save')
    .where('s3_renames.expires_at', '>', services.clock.now())
    .where('visibility', '=', 'private')
    .executeTakeFirst();
  return backup !== undefined;
}

const findCopied = (tx: LockedTx, { file, revision }: Committed, copyOf: string): Promise<FileRow | undefined> =>
  tx
    .selectFrom('revisions')
    .innerJoin('files', (join) => join.onRef('files.id', '=', 'file_id').onRef('current_number', '=', 'number'))
    .selectAll('files')
    .where('revisions.id', '=', copyOf)
    .where('sha256', '=', revision.sha256)
    .where('bucket_id', '=', file.bucket_id)
    .where('trashed_at', 'is', null)
    .executeTakeFirst();

/** `before` is the file that was at the key, and `copyOf` the revision that the write copied. */
export async function noteWrite(
  call: Call,
  tx: LockedTx,
  committed: Committed,
  { before, copyOf }: { before: FileRow | undefined; copyOf: string | undefined },
): Promise<void> {
  const { file } = committed;
  const isNew = file.last_number === 1;
  const source = copyOf ? await findCopied(tx, committed, copyOf) : undefined;
  // The write may be part of a private file's rename or save, and must not be open while it waits for the delete.
  const closes = (isNew && source?.visibility === 'private') || (!before && (await savesPrivateFile(call, tx, file)));
  if (closes) await applyVisibility(call.services, tx, call.by, file, 'private');
  const written: FileRow = closes ? { ...file, visibility: 'private' } : file;
  // A file that the write revived has a link of its own to keep.
  if (before || isNew) await continueSave(call, tx, before, written);
  if (!source) return;
  await noteStep(call, tx, source, {
    kind: isNew ? 'copy' : 'overwrite',
    target_key: file.key,
    target_state: stateOf(written),
  });
}

export const expireRenames = ({ db, clock }: Services): Chore => ({
  name: 'expire-s3-renames',
  every: hour,
  run: (signal) => prune(db, 's3_renames', sql`expires_at <= ${clock.now()}`, signal),
});
