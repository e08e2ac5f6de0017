import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { isClean } from '../../library/files/index.js';
import { hasCdn } from '../cdn/index.js';

const sources = (db: Reader, version: number | undefined) =>
  db
    .selectFrom('files')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .innerJoin('workspaces', 'workspaces.id', 'files.workspace_id')
    .leftJoin('revisions', (join) =>
      join
        .onRef('revisions.file_id', '=', 'files.id')
        .on('revisions.number', '=', sql<number>`coalesce(${version}, files.current_number)`),
    )
    .leftJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['files.id as file_id', 'files.workspace_id', 'files.bucket_id', 'files.name', 'files.visibility'])
    .select([
      'files.updated_at',
      'files.validator_at',
      'files.current_number',
      'files.fallback_number',
      'files.focal_x',
      'files.focal_y',
    ])
    .select(['buckets.is_private', 'buckets.settings as bucket_settings', 'workspaces.settings as workspace_settings'])
    .select([
      'revisions.id as revision_id',
      'revisions.number',
      'revisions.mime',
      'revisions.filename',
      'revisions.metadata',
    ])
    .select(['revisions.scan_status', 'revisions.published_at', 'revisions.created_at'])
    .select(['blobs.id as blob_id', 'blobs.size', 'blobs.sha256', 'blobs.wrapped_key'])
    .select(hasCdn('files.workspace_id').as('has_cdn'))
    .where('files.trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null)
    .where('workspaces.deleted_at', 'is', null);

const select = prepared((db, { assetId, version }: { assetId: string; version: number | undefined }) =>
  sources(db, version).where('files.id', '=', assetId),
);

export type FileLookup = Awaited<ReturnType<typeof select>>[number];
type RevisionColumns = 'revision_id' | 'number' | 'mime' | 'metadata' | 'created_at' | 'blob_id' | 'size' | 'sha256';

/** A file with the revision that a link asks for. */
export type Source = FileLookup & { [Column in RevisionColumns]: NonNullable<FileLookup[Column]> };

/** Everything that delivery needs, in one query. A file without that revision is still found. */
export async function findSource(
  db: Reader,
  assetId: string,
  version: number | undefined,
): Promise<FileLookup | undefined> {
  return (await select(db, { assetId, version }))[0];
}

/** Refuses a revision that is missing, or not known to be clean. */
export function requireServable(found: FileLookup): Source {
  if (found.revision_id === null) fail(404, 'Revision not found');
  if (found.scan_status === 'infected') fail(403, 'Blocked: infected');
  return isClean(found.scan_status) ? (found as Source) : fail(423, 'Scanning');
}

/** What `serve_last_clean` puts in place of a current revision that is not clean. */
export async function standInFor(db: Reader, found: FileLookup): Promise<Source | undefined> {
  if (found.fallback_number === null || !bucketSettingsOf({ settings: found.bucket_settings }).serve_last_clean) {
    return undefined;
  }
  const fallback = await findSource(db, found.file_id, found.fallback_number);
  return fallback?.revision_id && isClean(fallback.scan_status) ? (fallback as Source) : undefined;
}

interface PathLookup {
  slug: string;
  key: string;
  version: number | undefined;
}

const selectByPath = prepared((db, { slug, key, version }: PathLookup) =>
  sources(db, version).where('buckets.slug', '=', slug).where('files.key', '=', key),
);

/** As `findSource`, by a bucket's slug and a key, whether or not the bucket serves such links. */
export async function findByPath(db: Reader, lookup: PathLookup): Promise<FileLookup | undefined> {
  return (await selectByPath(db, lookup))[0];
}
