import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { detailsColumn } from '../../library/details/index.js';
import { isClean } from '../../library/files/index.js';
import { mediaFactsColumn } from '../../library/media-facts/index.js';
import type { CollectionRow } from './tables.js';

export const findCollection = (db: Reader, workspaceId: string, id: string): Promise<CollectionRow | undefined> =>
  db
    .selectFrom('collections')
    .selectAll()
    .where('id', '=', id.toLowerCase())
    .where('workspace_id', '=', workspaceId)
    .executeTakeFirst();

export const getCollection = async (db: Reader, workspaceId: string, id: string): Promise<CollectionRow> =>
  (await findCollection(db, workspaceId, id)) ?? fail(404, 'Collection not found');

/** A deleted bucket's files go in the background, and their items with them. Until then these do not count. */
const liveItems = (db: Reader) =>
  db
    .selectFrom('collection_items as items')
    .innerJoin('files', 'files.id', 'items.file_id')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .where('files.trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null);

export const listCollections = (db: Reader, workspaceId: string) =>
  db
    .selectFrom('collections')
    .selectAll()
    .select(
      liveItems(db)
        .select(db.fn.countAll<number>().as('count'))
        .where('items.collection_id', '=', sql.ref<string>('collections.id'))
        .as('item_count'),
    )
    .where('workspace_id', '=', workspaceId)
    .orderBy('updated_at', 'desc')
    .orderBy('id', 'desc')
    .execute();

export async function countItems(db: Reader, collectionId: string): Promise<number> {
  const counted = liveItems(db).select(db.fn.countAll<number>().as('count'));
  return (await counted.where('items.collection_id', '=', collectionId).executeTakeFirstOrThrow()).count;
}

/** Each item with the revision that it stands for now. */
const selectItems = (db: Reader, collectionId: string) =>
  liveItems(db)
    .innerJoin('revisions', (join) =>
      join
        .onRef('revisions.file_id', '=', 'files.id')
        .on('revisions.number', '=', sql<number>`coalesce(items.pinned_number, files.current_number)`),
    )
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['items.id', 'items.file_id', 'items.pinned_number', 'items.created_at', 'files.name', detailsColumn])
    .select(['revisions.id as revision_id', 'revisions.workspace_id', 'revisions.number', 'revisions.filename'])
    .select(['revisions.mime', 'revisions.byte_size', 'revisions.width', 'revisions.height'])
    .select(['revisions.scan_status', 'revisions.published_at', 'revisions.created_at as revised_at'])
    .select(['revisions.blob_id', 'blobs.sha256', 'blobs.wrapped_key', 'buckets.settings as bucket_settings'])
    .select(mediaFactsColumn('revisions.number'))
    .where('items.collection_id', '=', collectionId);

export const listItems = (db: Reader, collectionId: string) =>
  selectItems(db, collectionId).orderBy('items.sort_key').orderBy('items.id').execute();

export type Item = Awaited<ReturnType<typeof listItems>>[number];

export const getItem = async (db: Reader, collectionId: string, id: string): Promise<Item> =>
  (await selectItems(db, collectionId).where('items.id', '=', id.toLowerCase()).executeTakeFirst()) ??
  fail(404, 'Collection item not found');

export function hiddenReasonOf(item: Item): 'unpublished' | 'not_clean' | null {
  if (item.published_at === null) return 'unpublished';
  return isClean(item.scan_status) ? null : 'not_clean';
}

export const listShownItems = async (db: Reader, collectionId: string): Promise<Item[]> =>
  (await listItems(db, collectionId)).filter((item) => hiddenReasonOf(item) === null);
