import { sql } from 'kysely';
import type { Visibility } from '../../../../contract/files.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { emptyBlob } from '../objects/find-object.js';
import { folderContentName } from '../objects/keys.js';
import { compareKeys, type KeySpan } from './walk.js';

export interface ListedObject {
  key: string;
  size: number;
  md5: string;
  modified_at: number;
}

/** `hidden` is the visibility whose files are left out, or empty. */
type Params = KeySpan & { bucketId: string; hidden: string };

const filesIn = prepared((db, { bucketId, from, to, limit, hidden }: Params) =>
  db
    .selectFrom('files')
    .innerJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .select(['key', 'byte_size as size', 'md5', 'files.updated_at as modified_at'])
    .where('bucket_id', '=', bucketId)
    .where('key', '>=', from)
    .where('key', '<', to)
    .where('trashed_at', 'is', null)
    .where('visibility', '!=', hidden as Visibility)
    // The content of a marker is listed under the marker's key.
    .where(({ eb, or, not, exists, selectFrom }) => {
      const marker = selectFrom('folders')
        .select('path')
        .whereRef('folders.bucket_id', '=', 'files.bucket_id')
        .whereRef('path', '=', 'files.parent')
        .where('is_explicit', '=', 1);
      return or([eb('name', '!=', folderContentName), not(exists(marker))]);
    })
    .orderBy('key')
    .limit(limit),
);

const markersIn = prepared((db, { bucketId, from, to, limit, hidden }: Params) =>
  db
    .selectFrom('folders')
    .leftJoin('files', (join) =>
      join
        .onRef('files.bucket_id', '=', 'folders.bucket_id')
        .onRef('files.parent', '=', 'path')
        .on('name', '=', folderContentName)
        .on('trashed_at', 'is', null),
    )
    .leftJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .select(['path as key', 'byte_size as size', 'md5'])
    .select(({ fn }) => fn.coalesce('files.updated_at', 'folders.created_at').as('modified_at'))
    .where('folders.bucket_id', '=', bucketId)
    .where('path', '>=', from)
    .where('path', '<', to)
    .where(sql<string>`coalesce(visibility, 'inherit')`, '!=', hidden)
    // A literal, so that the partial index is seen to apply.
    .where('is_explicit', '=', sql.lit(1 as const))
    .orderBy('path')
    .limit(limit),
);

/** `hidesPrivate` leaves out the files that are set to private. */
export async function readMarkers(
  db: Reader,
  bucketId: string,
  span: KeySpan,
  hidesPrivate = false,
): Promise<ListedObject[]> {
  const markers = await markersIn(db, { bucketId, hidden: hidesPrivate ? 'private' : '', ...span });
  return markers.map((marker) => ({ ...marker, size: marker.size ?? 0, md5: marker.md5 ?? emptyBlob.md5 }));
}

/** Files and folder markers, merged in key order. */
export async function readKeys(
  db: Reader,
  bucketId: string,
  span: KeySpan,
  hidesPrivate = false,
): Promise<ListedObject[]> {
  const files = await filesIn(db, { bucketId, hidden: hidesPrivate ? 'private' : '', ...span });
  const to = files[span.limit - 1]?.key ?? span.to;
  const markers = await readMarkers(db, bucketId, { ...span, to }, hidesPrivate);
  if (markers.length === 0) return files;
  return [...files, ...markers].sort((a, b) => compareKeys(a.key, b.key)).slice(0, span.limit);
}
