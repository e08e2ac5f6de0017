import { sql } from 'kysely';
import { prepared, type Reader } from '../../platform/db/index.js';

const select = prepared((db, { assetId, version }: { assetId: string; version: number | undefined }) =>
  db
    .selectFrom('files')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .leftJoin('revisions', (join) =>
      join
        .onRef('revisions.file_id', '=', 'files.id')
        .on('revisions.number', '=', sql<number>`coalesce(${version}, files.current_number)`)
        .on('revisions.published_at', 'is not', null),
    )
    .leftJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['files.id as file_id', 'files.workspace_id', 'files.name', 'files.visibility', 'files.validator_at'])
    .select(['buckets.is_private', 'buckets.settings as bucket_settings'])
    .select(['revisions.id as revision_id', 'revisions.mime', 'revisions.filename', 'revisions.created_at'])
    .select(['blobs.id as blob_id', 'blobs.size', 'blobs.sha256', 'blobs.wrapped_key'])
    .where('files.id', '=', assetId)
    .where('files.trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null),
);

type Found = Awaited<ReturnType<typeof select>>[number];
type RevisionColumns = 'revision_id' | 'mime' | 'created_at' | 'blob_id' | 'size' | 'sha256';

/** A file with the revision that a link asks for. */
export type Source = Found & { [Column in RevisionColumns]: NonNullable<Found[Column]> };

export const hasRevision = (found: Found): found is Source => found.revision_id !== null;

/** Everything that delivery needs, in one query. A file without that revision is still found. */
export async function findSource(db: Reader, assetId: string, version: number | undefined): Promise<Found | undefined> {
  return (await select(db, { assetId, version }))[0];
}
