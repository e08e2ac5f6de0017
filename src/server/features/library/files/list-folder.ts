import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import type { FolderListing, FolderQuery } from '../../../../contract/files.js';
import { type Long, mapBatches } from '../../../http/long-json.js';
import type { Reader } from '../../../platform/db/index.js';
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

type FolderState = Pick<FolderListing, 'prefix' | 'revision' | 'missing'>;

interface Page extends Pick<FolderQuery, 'prefix' | 'sort' | 'order'> {
  bucketId: string;
  after: Position | undefined;
}

/** Folders come first, by name, then files. */
export async function listFolder(
  { db }: Services,
  bucket: BucketRow,
  { rev_only, limit, cursor, sort, order, ...query }: FolderQuery,
): Promise<Long<FolderListing> | FolderState> {
  const prefix = asFolder(query.prefix);
  // Read first, so that a change during the listing shows as a new revision on the next poll.
  const state = await folderState(db.read, bucket, prefix);
  if (rev_only) return state;

  const ordering = `${sort} ${order}`;
  const after = cursor ? decodeCursor(position(ordering), cursor) : undefined;
  const page = { bucketId: bucket.id, prefix, sort, order, after };
  const toFolder = ({ path }: { path: string }) => ({ name: path.slice(prefix.length, -1), path });
  const toItem = (file: EntryRow) => toFileEntry(file, bucket.is_private);
  const isPaged = limit !== undefined || after !== undefined;
  const size = limit ?? defaultPage;
  // Only a page by name comes straight from an index.
  const read = (query: ReturnType<typeof filesIn>) => (sort === 'name' ? query.execute() : db.report(query));
  // One more than fits tells whether there is another page.
  const folders =
    after?.[0] === 'file'
      ? []
      : await subfolders(db.read, page)
          .limit(size + 1)
          .execute();
  const files = folders.length > size ? [] : await read(filesIn(db.read, page).limit(size + 1 - folders.length));
  const hasMore = folders.length + files.length > size;
  if (hasMore && !isPaged) {
    const allFolders = mapBatches(db.scan(subfolders(db.read, page)), toFolder);
    return { ...state, folders: allFolders, items: mapBatches(db.scan(filesIn(db.read, page)), toItem) };
  }
  if (hasMore) (files.length > 0 ? files : folders).pop();

  const lastFile = files.at(-1);
  const last = lastFile
    ? ['file', ordering, lastFile.name, sort === 'size' ? lastFile.byte_size : lastFile.updated_at]
    : ['folder', ordering, folders.at(-1)?.path ?? '', 0];
  return {
    ...state,
    folders: folders.map(toFolder),
    items: files.map(toItem),
    ...(isPaged && { nextCursor: hasMore ? encodeCursor(last) : null }),
  };
}

/** Triggers keep a stamp for each folder, so this costs the same whatever is in it. */
async function folderState(db: Reader, bucket: BucketRow, prefix: string): Promise<FolderState> {
  const row = await (prefix === ''
    ? db.selectFrom('buckets').select('root_stamp as stamp').where('id', '=', bucket.id)
    : db.selectFrom('folders').select('stamp').where('bucket_id', '=', bucket.id).where('path', '=', prefix)
  ).executeTakeFirst();
  const revision = createHash('sha256')
    .update(`${bucket.id} ${bucket.is_private} ${row?.stamp} ${prefix}`)
    .digest('hex')
    .slice(0, 32);
  return { prefix, revision, ...(!row && { missing: true }) };
}

function subfolders(db: Reader, { bucketId, prefix, sort, order, after }: Page) {
  const direction = sort === 'name' ? order : 'asc';
  const query = db
    .selectFrom('folders')
    .select('path')
    .where('bucket_id', '=', bucketId)
    .where('parent', '=', prefix)
    .orderBy('path', direction);
  return after ? query.where('path', direction === 'asc' ? '>' : '<', after[2]) : query;
}

function filesIn(db: Reader, { bucketId, prefix, sort, order, after }: Page) {
  const column = sortColumns[sort];
  const beyond = order === 'asc' ? '>' : '<';
  let query = selectEntries(db)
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
  return query.orderBy('files.name', order);
}
