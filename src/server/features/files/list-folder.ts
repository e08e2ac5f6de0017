import type { FileEntry, FolderEntry } from '../../../contract/files.js';
import { formatTimestamp } from '../../../contract/time.js';
import type { BucketRow } from '../buckets/index.js';
import type { Services } from '../feature.js';
import { asFolder } from './keys.js';
import { isPublic } from './queries.js';

export async function listFolder(
  { db }: Services,
  bucket: BucketRow,
  path: string,
): Promise<{ prefix: string; folders: FolderEntry[]; items: FileEntry[] }> {
  const prefix = asFolder(path);
  const folders = await db.report(
    db.read
      .selectFrom('folders')
      .select('path')
      .where('bucket_id', '=', bucket.id)
      .where('parent', '=', prefix)
      .orderBy('path'),
  );
  const files = await db.report(
    db.read
      .selectFrom('files')
      .innerJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
      .select(['files.id', 'listing_id', 'key', 'name', 'visibility', 'updated_at', 'byte_size', 'mime'])
      .where('bucket_id', '=', bucket.id)
      .where('parent', '=', prefix)
      .where('trashed_at', 'is', null)
      .orderBy('name'),
  );
  return {
    prefix,
    folders: folders.map((folder) => ({ name: folder.path.slice(prefix.length, -1), path: folder.path })),
    items: files.map((file) => ({
      id: file.listing_id,
      objectAssetId: file.id,
      key: file.key,
      name: file.name,
      size: file.byte_size,
      lastModified: formatTimestamp(file.updated_at),
      visibility: isPublic(file.visibility, bucket.is_private) ? 'public' : 'private',
      contentType: file.mime,
    })),
  };
}
