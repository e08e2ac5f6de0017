import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { insertRow, prepared, type Reader, toFlag } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { findBucket, type Versioning } from '../buckets/index.js';
import type { FileRow, RevisionRow, VersionRow } from './tables.js';

// A versioned bucket keeps a log for each key, whose entries are a revision or a delete marker. The latest entry is
// always the current revision of the file at the key, or a marker if there is no file.

/** Leaves room below an entry for the writes that it overtook. */
const rankStep = 1024;

type Address = { bucketId: string; key: string };

const latestAt = prepared((db, { bucketId, key }: Address) =>
  db
    .selectFrom('object_versions')
    .selectAll()
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .orderBy('rank', 'desc')
    .limit(1),
);

const currentAt = prepared((db, { bucketId, key }: Address) =>
  db
    .selectFrom('files')
    .innerJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .select(['revisions.id', 'updated_at'])
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .where('trashed_at', 'is', null),
);

const deleteNullAt = prepared((db, { bucketId, key }: Address) =>
  db
    .deleteFrom('object_versions')
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .where('version_id', '=', 'null'),
);

/** The entries that name a revision of a file. */
export const versionsOfFile = (db: Reader, fileId: string) =>
  db
    .selectFrom('revisions')
    .innerJoin('object_versions', 'object_versions.revision_id', 'revisions.id')
    .where('revisions.file_id', '=', fileId);

const anyVersionOf = prepared((db, { fileId }: { fileId: string }) =>
  versionsOfFile(db, fileId).select('rank').limit(1),
);

export const latestVersion = async (db: Reader, bucketId: string, key: string): Promise<VersionRow | undefined> =>
  (await latestAt(db, { bucketId, key }))[0];

/** Such a file is deleted for good only by a request that names its versions. */
export const holdsVersions = async (db: Reader, fileId: string): Promise<boolean> =>
  (await anyVersionOf(db, { fileId })).length > 0;

/** The same, as a condition in a query on `files`. */
export const isHeldByVersions = sql<boolean>`exists (select 1 from revisions as held
  join object_versions on object_versions.revision_id = held.id where held.file_id = files.id)`;

/** An id begins with its rank, so that a listing can go on after a version that has been deleted. */
const newVersionId = (rank: number): string =>
  `${rank.toString(16).padStart(12, '0')}${randomBytes(10).toString('hex')}`;

export const rankOfVersion = (id: string): number | undefined =>
  /^[\da-f]{32}$/.test(id) ? Number.parseInt(id.slice(0, 12), 16) : undefined;

const unlogged = new WeakSet<LockedTx>();

/** For work that makes files follow the log, and so must not add to it. */
export async function withoutVersionLog<Result>(tx: LockedTx, work: () => Promise<Result>): Promise<Result> {
  if (unlogged.has(tx)) return work();
  unlogged.add(tx);
  try {
    return await work();
  } finally {
    unlogged.delete(tx);
  }
}

const versioningOf = async (tx: LockedTx, bucketId: string): Promise<Versioning> =>
  unlogged.has(tx) ? null : ((await findBucket(tx, bucketId))?.versioning ?? null);

/** Unless versioning is enabled, whatever comes next at a key takes the place of its version `null`. */
export async function dropNullVersion(tx: LockedTx, bucketId: string, key: string): Promise<void> {
  const versioning = await versioningOf(tx, bucketId);
  if (versioning !== null && versioning !== 'Enabled') await deleteNullAt(tx, { bucketId, key });
}

async function append(
  tx: LockedTx,
  versioning: Versioning,
  entry: Omit<VersionRow, 'rank' | 'version_id'>,
  latest: VersionRow | undefined,
): Promise<void> {
  if (versioning !== 'Enabled') await deleteNullAt(tx, { bucketId: entry.bucket_id, key: entry.key });
  // Until versioning has started, the log only mirrors the files.
  if (versioning === 'Starting' && entry.revision_id === null) return;
  const rank = (latest?.rank ?? 0) + rankStep;
  await insertRow(tx, 'object_versions', {
    ...entry,
    rank,
    version_id: versioning === 'Enabled' ? newVersionId(rank) : 'null',
  });
}

interface Logging {
  /** A delete was a plain one, so that a write over its marker revives the file. */
  isRevivable?: boolean;
  /** Adds a marker even on top of another, as S3 does for each delete. */
  stacks?: boolean;
}

/** Brings the log of some keys up to date with their files. Call it after every change of what a key holds. */
export async function logVersions(
  { clock }: Services,
  tx: LockedTx,
  bucketId: string,
  keys: string[],
  { isRevivable = false, stacks = false }: Logging = {},
): Promise<void> {
  const versioning = await versioningOf(tx, bucketId);
  if (versioning === null) return;
  const now = clock.now();
  for (const key of keys) {
    const [current] = await currentAt(tx, { bucketId, key });
    const latest = await latestVersion(tx, bucketId, key);
    const revision_id = current?.id ?? null;
    const isUpToDate = latest?.revision_id === revision_id;
    if (isUpToDate && !stacks) continue;
    const is_revivable = isUpToDate ? latest.is_revivable : toFlag(isRevivable);
    const times = { modified_at: current?.updated_at ?? now, created_at: now };
    await append(tx, versioning, { bucket_id: bucketId, key, revision_id, is_revivable, ...times }, latest);
  }
}

/** For a revision that has just been published. Resolves with the id of its version. */
export async function logWrite(
  services: Services,
  tx: LockedTx,
  { file, revision }: { file: FileRow; revision: RevisionRow },
): Promise<string | undefined> {
  if (revision.number !== file.current_number) return logOvertakenVersion(tx, file, revision);
  await logVersions(services, tx, file.bucket_id, [file.key]);
  return (await latestVersion(tx, file.bucket_id, file.key))?.version_id;
}

/** A write that a later one overtook becomes the version before that one. */
async function logOvertakenVersion(tx: LockedTx, file: FileRow, revision: RevisionRow): Promise<string | undefined> {
  if ((await versioningOf(tx, file.bucket_id)) !== 'Enabled') return undefined;
  const later = await versionsOfFile(tx, file.id)
    .select(['rank', 'number'])
    .where('bucket_id', '=', file.bucket_id)
    .where('key', '=', file.key)
    .where('number', '>', revision.number)
    .orderBy('rank')
    .limit(1)
    .executeTakeFirst();
  // Without a later revision, a rollback overtook it.
  const latest = (await latestVersion(tx, file.bucket_id, file.key)) as VersionRow;
  const above = later ?? { rank: latest.rank, number: file.last_number + 1 };
  // Revision numbers follow the order of acceptance, so they place it in whatever order such writes land.
  const rank = above.rank - Math.min(above.number - revision.number, rankStep - 1);
  const version_id = newVersionId(rank);
  const times = { modified_at: revision.created_at, created_at: revision.created_at };
  const entry = { bucket_id: file.bucket_id, key: file.key, revision_id: revision.id, is_revivable: 0 as const };
  await insertRow(tx, 'object_versions', { ...entry, ...times, rank, version_id });
  return version_id;
}

/** Makes a key's latest version stand for another revision, such as a copy of the one that it names. */
export async function repointLatestVersion(
  tx: LockedTx,
  bucketId: string,
  key: string,
  revision_id: string,
): Promise<void> {
  const latest = await latestVersion(tx, bucketId, key);
  if (!latest) return;
  await tx
    .updateTable('object_versions')
    .set({ revision_id })
    .where((eb) => eb.and({ bucket_id: bucketId, key, version_id: latest.version_id }))
    .execute();
}

/** For a file's only revision, which is deleted by name: its versions must not keep the file in the trash. */
export async function forgetVersionsOf(tx: LockedTx, revisionId: string): Promise<void> {
  await tx.deleteFrom('object_versions').where('revision_id', '=', revisionId).execute();
}
