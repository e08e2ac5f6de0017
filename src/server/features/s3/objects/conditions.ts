import { listsEtag, type Validators } from '../../../http/conditions.js';
import type { Reader } from '../../../platform/db/index.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { quoted } from '../protocol/xml.js';
import { findObject, type S3Object } from './find-object.js';

export const validatorsOf = (object: S3Object): Validators => ({
  etag: quoted(object.md5),
  modifiedAt: object.modified_at,
});

const conditionFailed = (Condition: string) => refuse('PreconditionFailed', undefined, { Condition });

/** Binding under `lockWorkspace`. Asked before that too, it spares the upload of bytes that would be refused. */
export async function requireWriteConditions(db: Reader, bucketId: string, request: S3Request): Promise<void> {
  const match = request.header('if-match');
  const noneMatch = request.header('if-none-match');
  if (!match && !noneMatch) return;
  const current = await findObject(db, bucketId, request.key);
  if (!current) return match ? refuse('NoSuchKey', undefined, { Key: request.key }) : undefined;
  if (match && !listsEtag(match, quoted(current.md5), 'strong')) conditionFailed('If-Match');
  if (noneMatch && listsEtag(noneMatch, quoted(current.md5), 'weak')) conditionFailed('If-None-Match');
}

export type DeleteConditions = Record<'etag' | 'size' | 'modifiedAt', string | undefined>;

export function requireDeleteConditions(object: S3Object, { etag, size, modifiedAt }: DeleteConditions): void {
  const seconds = (milliseconds: number) => Math.floor(milliseconds / 1000);
  if (etag && !listsEtag(etag, quoted(object.md5), 'strong')) conditionFailed('If-Match');
  if (size && Number(size) !== object.size) conditionFailed('x-amz-if-match-size');
  if (modifiedAt && seconds(Date.parse(modifiedAt)) !== seconds(object.modified_at)) {
    conditionFailed('x-amz-if-match-last-modified-time');
  }
}
