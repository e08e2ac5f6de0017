import { sql } from 'kysely';
import type { OpenShare, SharedFile } from '../../../../contract/public-shares.js';
import { fail } from '../../../http/errors.js';
import { type Database, type Reader, startsWith, total } from '../../../platform/db/index.js';
import { isVideo } from '../../../platform/video/index.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { detailsColumn, parseDetails } from '../../library/details/index.js';
import { asFolder, folderExists, isClean } from '../../library/files/index.js';
import { mediaFactsColumn, parseMediaFacts } from '../../library/media-facts/index.js';
import type { FoundShare } from './queries.js';

const pageSize = 120;
const passedScan = sql<boolean>`(revisions.scan_status is null or revisions.scan_status = 'clean')`;

const withRevision = (db: Reader, number: number | null) =>
  db
    .selectFrom('files')
    .innerJoin('revisions', (join) =>
      join
        .onRef('revisions.file_id', '=', 'files.id')
        .on('revisions.number', '=', number ?? sql.ref<number>('files.current_number')),
    )
    .where('files.trashed_at', 'is', null);

const selectFiles = (db: Reader, number: number | null) =>
  withRevision(db, number)
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .select(['buckets.settings as bucket_settings', mediaFactsColumn('revisions.number')])
    .select(['files.id', 'files.bucket_id', 'files.key', 'files.name', detailsColumn])
    .select(['number', 'mime', 'byte_size', 'sha256', 'scan_status']);

export type Member = Awaited<ReturnType<ReturnType<typeof selectFiles>['execute']>>[number];

/** The shared file, or the one with this id while it is inside the shared folder. */
export async function getMember(db: Reader, share: FoundShare, assetId: string | undefined): Promise<Member> {
  const id = assetId?.toLowerCase() ?? share.file_id ?? fail(400, 'Name a file of the folder with assetId');
  const file = await selectFiles(db, share.revision_number).where('files.id', '=', id).executeTakeFirst();
  // The folder's path ends in a slash, so `client/` does not reach `client-two/`.
  const isInside =
    share.path === null ? id === share.file_id : file?.bucket_id === share.bucket_id && file.key.startsWith(share.path);
  return file && isInside ? file : fail(404, 'The file is not in this share');
}

export const requireClean = (file: Member): Member =>
  isClean(file.scan_status) ? file : fail(409, 'The file has not passed scanning');

const toSharedFile = (file: Member, assetId: string | null): SharedFile => ({
  assetId,
  name: file.name,
  size: file.byte_size,
  contentType: file.mime,
  etag: file.sha256,
  ...parseMediaFacts(file.media_facts),
  streaming: isVideo(file.mime) && Boolean(bucketSettingsOf({ settings: file.bucket_settings }).video_streaming),
  alt: parseDetails(file.details).alt,
});

type Totals = Pick<OpenShare, 'fileCount' | 'size'>;
type Contents = Totals & Pick<OpenShare, 'folders' | 'items' | 'nextCursor'>;

export async function folderTotals(db: Database, share: FoundShare): Promise<Totals> {
  const [totals] = await db.report(
    withRevision(db.read, null)
      .select([db.read.fn.countAll<number>().as('fileCount'), total('byte_size').as('size')])
      .where('files.bucket_id', '=', share.home_id)
      .where(startsWith('files.key', share.key))
      .where(passedScan),
  );
  return totals as Totals;
}

export async function contentsOf(
  db: Database,
  share: FoundShare,
  page: { path: string; cursor?: string | undefined },
): Promise<Contents> {
  if (share.path !== null) return { ...(await listPage(db.read, share, page)), ...(await folderTotals(db, share)) };
  const file = await getMember(db.read, share, undefined);
  // Without its id: that is the file's own link, which would lead past the share's limits and into its history.
  const items = isClean(file.scan_status) ? [toSharedFile(file, null)] : [];
  return { folders: [], items, nextCursor: null, fileCount: items.length, size: items[0]?.size ?? 0 };
}

/** Folders come first. The cursor is the last name of the page before, with a slash if that was a folder's. */
async function listPage(
  db: Reader,
  { home_id, key: root }: FoundShare,
  { path, cursor }: { path: string; cursor?: string | undefined },
): Promise<Omit<Contents, keyof Totals>> {
  const parent = root + asFolder(path);
  if (parent !== root && !(await folderExists(db, home_id, parent))) fail(404, 'The folder is not in this share');
  const isPastFolders = cursor !== undefined && !cursor.endsWith('/');
  const folders = isPastFolders
    ? []
    : await db
        .selectFrom('folders')
        .select('path')
        .where('bucket_id', '=', home_id)
        .where('parent', '=', parent)
        .where('path', '>', parent + (cursor ?? ''))
        .orderBy('path')
        .limit(pageSize + 1)
        .execute();
  const files = await selectFiles(db, null)
    .where('files.bucket_id', '=', home_id)
    .where('files.parent', '=', parent)
    .where('files.name', '>', isPastFolders ? cursor : '')
    .where(passedScan)
    .orderBy('files.name')
    .limit(pageSize + 1 - folders.length)
    .execute();
  // One more than fits tells whether there is another page.
  const hasMore = folders.length + files.length > pageSize;
  if (hasMore) (files.length > 0 ? files : folders).pop();
  return {
    folders: folders.map((folder) => ({
      name: folder.path.slice(parent.length, -1),
      path: folder.path.slice(root.length),
    })),
    items: files.map((file) => toSharedFile(file, file.id)),
    nextCursor: hasMore ? (files.at(-1)?.name ?? folders.at(-1)?.path.slice(parent.length) ?? null) : null,
  };
}
