import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketOperation } from '../call.js';
import { removeObject } from '../objects/remove-object.js';
import { versionHeader } from '../objects/versions.js';
import { sendEmpty } from '../protocol/respond.js';

export const deleteObject: BucketOperation = async (call, bucket) => {
  const { services, request, by } = call;
  const { versionId, isDeleteMarker } = await writeLocked(services.db, by.workspaceId, (tx) =>
    removeObject(call, tx, bucket, {
      key: request.key,
      versionId: request.query.get('versionId'),
      etag: request.header('if-match'),
      size: request.header('x-amz-if-match-size'),
      modifiedAt: request.header('x-amz-if-match-last-modified-time'),
    }),
  );
  sendEmpty(request.response, 204, [
    ...versionHeader(versionId),
    ...(isDeleteMarker ? ['x-amz-delete-marker', 'true'] : []),
  ]);
};
