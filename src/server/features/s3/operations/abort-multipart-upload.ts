import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketOperation } from '../call.js';
import { getOpenUpload } from '../multipart/uploads.js';
import { sendEmpty } from '../protocol/respond.js';

export const abortMultipartUpload: BucketOperation = async (call, bucket) => {
  await writeLocked(call.services.db, call.workspace.id, async (tx) => {
    const { id } = await getOpenUpload(call, tx, bucket);
    await tx.deleteFrom('s3_uploads').where('id', '=', id).execute();
  });
  sendEmpty(call.request.response, 204);
};
