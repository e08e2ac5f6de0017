import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { prepared, type Reader, type Tx } from '../../../platform/db/index.js';
import type { FileRow } from '../../library/files/index.js';
import type { ImportRow, OriginRow } from './tables.js';

export type Destination = Pick<ImportRow, 'bucket_id' | 'path'>;

/** The same file in another bucket or folder is another copy. A hash, because PostgreSQL cannot index a long URL. */
export const originIdOf = ({ bucket_id, path }: Destination, origin: string): string =>
  hash('sha256', JSON.stringify([bucket_id, path, origin]), 'base64url').slice(0, 27);

/** What an earlier run made of a source's file, wherever that has been moved since. */
export interface ImportedFile {
  origin: Omit<OriginRow, 'id' | 'file_id'>;
  file: FileRow & { current_sha256: string; current_size: number };
  /** Its current bytes came from no import. */
  isEdited: boolean;
}

const selectKnown = prepared((db, { id }: { id: string }) =>
  db
    .selectFrom('import_origins')
    .innerJoin('files', 'files.id', 'import_origins.file_id')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .selectAll('files')
    .select(['import_origins.version', 'import_origins.sha256', 'import_origins.details'])
    // Several addresses may share a file, and any of them may have brought its latest bytes.
    .select(
      sql<number>`(select count(*) from import_origins as other
        where other.file_id = files.id and other.sha256 = files.current_sha256)`.as('matches'),
    )
    .where('import_origins.id', '=', id)
    .where('buckets.deleted_at', 'is', null),
);

export async function findImportedFile(db: Reader, id: string): Promise<ImportedFile | undefined> {
  const [row] = await selectKnown(db, { id });
  if (!row) return undefined;
  const { version, sha256, details, matches, ...file } = row;
  return { origin: { version, sha256, details }, file, isEdited: matches === 0 };
}

export async function hasOrigin(db: Reader, fileId: string): Promise<boolean> {
  const origins = db.selectFrom('import_origins').select('id').where('file_id', '=', fileId).limit(1);
  return (await origins.executeTakeFirst()) !== undefined;
}

export const saveOrigin = prepared((db, { id, file_id, version, sha256, details }: OriginRow) =>
  db
    .insertInto('import_origins')
    .values({ id, file_id, version, sha256, details })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ file_id, version, sha256, details })),
);

/** For files that were imported before origins were kept. `sha256` is that of the bytes which were imported. */
export async function addOrigins(
  tx: Tx,
  to: Destination,
  files: { origin: string; file_id: string; sha256: string }[],
): Promise<void> {
  for (const { origin, file_id, sha256 } of files) {
    const id = originIdOf(to, origin);
    if (!(await findImportedFile(tx, id))) await saveOrigin(tx, { id, file_id, sha256, version: null, details: null });
  }
}
