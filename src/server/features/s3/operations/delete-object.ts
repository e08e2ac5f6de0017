import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketOperation } from '../call.js';
import { removeObject } from '../objects/remove-object.js';
import { sendEmpty } from '../protocol/respond.js';

export const deleteObject: BucketOperation = async (call, bucket) => {
  const { services, request, by } = call;
  await writeLocked(services.db, by.workspaceId, async (tx) => {
    await removeObject(call, tx, bucket, {
      key: request.key,
      etag: request.header('if-match'),
      size: request.header('x-amz-if-match-size'),
      modifiedAt: request.header('x-amz-if-match-last-modified-time'),
    });
  });
  sendEmpty(request.response, 204);
};
