import { sql } from 'kysely';
import { type Database, prepared, type Reader, type Tx } from '../../../platform/db/index.js';
import type { PublicObjectRow } from '../tables.js';
import type { S3Object } from './find-object.js';

type Written = Pick<S3Object, 'revision_id'> & { version_id?: string | undefined };

const rowFor = (bucket_id: string, key: string, { revision_id, version_id = 'null' }: Written): PublicObjectRow => ({
  bucket_id,
  key,
  version_id,
  revision_id,
});

const findGrant = prepared((db, row: PublicObjectRow) =>
  db
    .selectFrom('s3_public_objects')
    .select('revision_id')
    .where('bucket_id', '=', row.bucket_id)
    .where('key', '=', row.key)
    .where('version_id', '=', row.version_id),
);

/** A grant that was made for other bytes at the same key counts for nothing. */
export async function hasPublicAcl(db: Reader, bucketId: string, key: string, object: Written): Promise<boolean> {
  const [grant] = await findGrant(db, rowFor(bucketId, key, object));
  return grant?.revision_id === object.revision_id;
}

export async function setPublicAcl(
  tx: Tx,
  bucketId: string,
  key: string,
  object: Written,
  isPublic: boolean,
): Promise<void> {
  const row = rowFor(bucketId, key, object);
  const { revision_id, ...address } = row;
  if (!isPublic) {
    await tx
      .deleteFrom('s3_public_objects')
      .where((eb) => eb.and(address))
      .execute();
    return;
  }
  await tx
    .insertInto('s3_public_objects')
    .values(row)
    .onConflict((conflict) => conflict.columns(['bucket_id', 'key', 'version_id']).doUpdateSet({ revision_id }))
    .execute();
}

/** The files that anyone may read by their ACL alone. */
export async function keysWithPublicAcl(db: Database, bucketId: string, limit: number): Promise<string[]> {
  const rows = await db.report(
    db.read
      .selectFrom('s3_public_objects as grants')
      .innerJoin('revisions', 'revisions.id', 'grants.revision_id')
      .innerJoin('files', (join) => join.onRef('files.id', '=', 'file_id').onRef('current_number', '=', 'number'))
      .select('grants.key')
      .where('grants.bucket_id', '=', bucketId)
      .where(
        'grants.version_id',
        '=',
        sql<string>`coalesce((select version_id from object_versions
        where bucket_id = grants.bucket_id and key = grants.key order by rank desc limit 1), 'null')`,
      )
      .where('trashed_at', 'is', null)
      .where('visibility', '!=', 'private')
      .orderBy('grants.key')
      .limit(limit),
  );
  return rows.map(({ key }) => key);
}
