import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import type { FolderListing, FolderQuery } from '../../../../contract/files.js';
import type { Database, Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { BucketRow } from '../buckets/index.js';
import { decodeCursor, encodeCursor } from './cursors.js';
import { type EntryRow, selectEntries, toFileEntry } from './file-entries.js';
import { asFolder } from './keys.js';

const defaultPage = 1000;
const sortColumns = { name: null, size: 'current_size', date: 'updated_at' } as const;

/** The last entry of a page: its kind, the listing's order, its name or path, and its size or date. */
const position = (order: string) => z.tuple([z.enum(['folder', 'file']), z.literal(order), z.string(), z.int()]);
type Position = z.output<ReturnType<typeof position>>;

interface Page extends Pick<FolderQuery, 'prefix' | 'sort' | 'order'> {
  bucketId: string;
  after: Position | undefined;
  /** Undefined for everything. */
  size: number | undefined;
}

/** Folders come first, by name, then files. */
export async function listFolder(
  { db }: Services,
  bucket: BucketRow,
  { rev_only, limit, cursor, sort, order, ...query }: FolderQuery,
): Promise<FolderListing | Pick<FolderListing, 'prefix' | 'revision'>> {
  const prefix = asFolder(query.prefix);
  // Read first, so that a change during the listing shows as a new revision on the next poll.
  const revision = await folderRevision(db.read, bucket, prefix);
  if (rev_only) return { prefix, revision };

  const ordering = `${sort} ${order}`;
  const after = cursor ? decodeCursor(position(ordering), cursor) : undefined;
  const size = limit ?? (after && defaultPage);
  const page = { bucketId: bucket.id, prefix, sort, order, after };
  // One more than fits tells whether there is another page.
  const paths = after?.[0] === 'file' ? [] : await subfolders(db, { ...page, size: size && size + 1 });
  const files = await filesIn(db, { ...page, size: size && size + 1 - paths.length });
  const hasMore = size !== undefined && paths.length + files.length > size;
  if (hasMore) (files.length > 0 ? files : paths).pop();

  const lastFile = files.at(-1);
  const last = lastFile
    ? ['file', ordering, lastFile.name, sort === 'size' ? lastFile.byte_size : lastFile.updated_at]
    : ['folder', ordering, paths.at(-1) ?? '', 0];
  return {
    prefix,
    folders: paths.map((path) => ({ name: path.slice(prefix.length, -1), path })),
    items: files.map((file) => toFileEntry(file, bucket.is_private)),
    revision,
    ...(size !== undefined && { nextCursor: hasMore ? encodeCursor(last) : null }),
  };
}

/** Triggers keep a stamp for each folder, so this costs the same whatever is in it. */
async function folderRevision(db: Reader, bucket: BucketRow, prefix: string): Promise<string> {
  const row = await (prefix === ''
    ? db.selectFrom('buckets').select('root_stamp as stamp').where('id', '=', bucket.id)
    : db.selectFrom('folders').select('stamp').where('bucket_id', '=', bucket.id).where('path', '=', prefix)
  ).executeTakeFirst();
  return createHash('sha256')
    .update(`${bucket.id} ${bucket.is_private} ${row?.stamp} ${prefix}`)
    .digest('hex')
    .slice(0, 32);
}

async function subfolders(db: Database, { bucketId, prefix, sort, order, after, size }: Page): Promise<string[]> {
  const direction = sort === 'name' ? order : 'asc';
  let query = db.read
    .selectFrom('folders')
    .select('path')
    .where('bucket_id', '=', bucketId)
    .where('parent', '=', prefix)
    .orderBy('path', direction);
  if (after) query = query.where('path', direction === 'asc' ? '>' : '<', after[2]);
  const rows = await (size === undefined ? db.report(query) : query.limit(size).execute());
  return rows.map((row) => row.path);
}

async function filesIn(db: Database, { bucketId, prefix, sort, order, after, size }: Page): Promise<EntryRow[]> {
  if (size === 0) return [];
  const [column, beyond] = [sortColumns[sort], order === 'asc' ? '>' : '<'] as const;
  let query = selectEntries(db.read)
    .where('bucket_id', '=', bucketId)
    .where('parent', '=', prefix)
    .where('trashed_at', 'is', null);
  if (after?.[0] === 'file') {
    const [, , name, value] = after;
    query = column
      ? query.where(sql`(${sql.ref(column)}, name)`, beyond, sql`(${value}, ${name})`)
      : query.where('files.name', beyond, name);
  }
  if (column) query = query.orderBy(column, order);
  query = query.orderBy('files.name', order);
  if (size !== undefined) query = query.limit(size);
  // Only a page by name comes straight from an index.
  return size !== undefined && !column ? query.execute() : db.report(query);
}
