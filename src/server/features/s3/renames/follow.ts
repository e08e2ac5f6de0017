import { isDeepStrictEqual } from 'node:util';
import type { S3Tag } from '../../../../contract/s3-buckets.js';
import { insertRow } from '../../../platform/db/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { tagFromPair } from '../../library/details/index.js';
import {
  applyVisibility,
  type FileRow,
  findFileByKey,
  pendingWritesAt,
  renameOverFile,
} from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { Call } from '../call.js';
import { type Attributes, parseAttributes } from '../objects/attributes.js';
import { requireObject } from '../objects/find-object.js';
import { swapTags, tagsOf } from '../objects/object-tags.js';
import { hasPublicAcl, setPublicAcl } from '../objects/public-acl.js';
import { isVersioned } from '../objects/versions.js';
import { continueSave, noteMove, stateOf } from './steps.js';

const without = (tags: S3Tag[], others: S3Tag[] = []): S3Tag[] =>
  tags.filter((tag) => !others.some((other) => tagFromPair(other) === tagFromPair(tag)));

/** Puts `file` in the place of `target`, whose key goes on answering S3 as it did. */
async function takeOver(call: Call, tx: LockedTx, bucket: BucketRow, file: FileRow, target: FileRow): Promise<FileRow> {
  const { key } = target;
  const own = await requireObject(call, bucket, tx, { key: file.key });
  const shown = await requireObject(call, bucket, tx, { key });
  const ownAttributes = parseAttributes(own.attributes);
  const libraryTags = without(tagsOf(own), ownAttributes.tags);
  const tags = without(tagsOf(shown), libraryTags);
  const attributes: Attributes = { ...parseAttributes(shown.attributes), tags: tags.length > 0 ? tags : undefined };
  // The type of a text file follows its name, and a version's headers may not change.
  const addsRevision =
    own.sha256 !== shown.sha256 ||
    own.mime !== shown.mime ||
    (isVersioned(bucket) && !isDeepStrictEqual(ownAttributes.headers, attributes.headers));
  const isPublic = await hasPublicAcl(tx, bucket.id, key, shown);
  const partList = tx.selectFrom('s3_part_lists').select('parts').where('revision_id', '=', shown.revision_id);
  const { parts } = (await partList.executeTakeFirst()) ?? {};

  const replacement = { bucket, file, other: target, addsRevision, attributes: JSON.stringify(attributes) };
  const moved = await renameOverFile(call.services, tx, call.by, replacement);
  const object = await requireObject(call, bucket, tx, { key });
  const revision_id = object.revision_id as string;
  await swapTags(tx, moved, ownAttributes.tags, tags);
  await setPublicAcl(tx, bucket.id, key, object, isPublic);
  await tx.deleteFrom('s3_part_lists').where('revision_id', '=', revision_id).execute();
  if (parts) await insertRow(tx, 's3_part_lists', { revision_id, parts });
  return moved;
}

/** Bytes from a file that was set to private stay private in the file that has them now. */
async function carryPrivacy({ services, by }: Call, tx: LockedTx, from: FileRow, to: FileRow): Promise<FileRow> {
  if (from.visibility !== 'private' || to.visibility === 'private') return to;
  await applyVisibility(services, tx, by, to, 'private');
  return { ...to, visibility: 'private' };
}

/** For a file that is about to be deleted. True if the delete ends a rename or a save, and the file has moved instead. */
export async function followRename(call: Call, tx: LockedTx, bucket: BucketRow, file: FileRow): Promise<boolean> {
  const step = await tx
    .deleteFrom('s3_renames')
    .where('file_id', '=', file.id)
    .where('key_id', '=', call.appKey.id)
    .returningAll()
    .executeTakeFirst();
  if (!step || step.expires_at <= call.services.clock.now() || step.source_state !== stateOf(file)) return false;
  const target = await findFileByKey(tx, bucket.id, step.target_key);
  if (!target || stateOf(target) !== step.target_state) return false;
  if (step.kind === 'overwrite') {
    await carryPrivacy(call, tx, file, target);
    return false;
  }
  if ((await pendingWritesAt(tx, bucket.id, target.key)).length > 0) return false;

  const moved = await takeOver(call, tx, bucket, await carryPrivacy(call, tx, target, file), target);
  // Some editors write a temporary file and rename that to the key which they have freed.
  await continueSave(call, tx, target, moved);
  if (step.kind === 'copy') await noteMove(call, tx, moved, file.key);
  return true;
}
