import type { S3Tag } from '../../../../contract/s3-buckets.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { changeDetails, detailsOf, pairsOfTags, parseDetails, tagFromPair } from '../../library/details/index.js';
import type { FileRow } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import { parseAttributes } from './attributes.js';
import type { S3Object } from './find-object.js';

/** The current object has its file's tags. An older version and a folder marker have those stored with them. */
export function tagsOf(object: S3Object): S3Tag[] {
  if (object.file_id === null || object.isNoncurrent) return parseAttributes(object.attributes).tags ?? [];
  return pairsOfTags(parseDetails(object.details).tags);
}

/** Files in the trash have an index of their own, which a single condition for both would keep the database from using. */
const overwritable = prepared((db, { bucketId, key }: { bucketId: string; key: string }) => {
  const atKey = db
    .selectFrom('files')
    .innerJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .select(['file_id', 'attributes'])
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key);
  return atKey
    .where('trashed_at', 'is', null)
    .unionAll(atKey.where('trashed_at', 'is not', null).where('is_revivable', '=', 1));
});

/** The tags that S3 gave the files which a write to the key could replace or revive, by file. */
export async function s3TagsAt(db: Reader, bucketId: string, key: string): Promise<Map<string, S3Tag[] | undefined>> {
  const rows = await overwritable(db, { bucketId, key });
  return new Map(rows.map(({ file_id, attributes }) => [file_id, parseAttributes(attributes).tags]));
}

/**
 * Tags that came through S3 belong to one write, so the next write takes them off the file. Those that people added in
 * the library stay, or every run of a sync tool would wipe them.
 */
export async function swapTags(
  tx: LockedTx,
  file: FileRow,
  outgoing: S3Tag[] = [],
  incoming: S3Tag[] = [],
): Promise<void> {
  if (outgoing.length === 0 && incoming.length === 0) return;
  const outdated = new Set(outgoing.map(tagFromPair));
  const kept = (await detailsOf(tx, file.id)).tags.filter((tag) => !outdated.has(tag));
  await changeDetails(tx, file, { tags: [...kept, ...incoming.map(tagFromPair)] });
}
