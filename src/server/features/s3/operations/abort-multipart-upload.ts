import { lockWorkspace } from '../../core/workspaces/index.js';
import type { BucketOperation } from '../call.js';
import { getOpenUpload } from '../multipart/uploads.js';
import { sendEmpty } from '../protocol/respond.js';

export const abortMultipartUpload: BucketOperation = async (call, bucket) => {
  await call.services.db.write(async (tx) => {
    await lockWorkspace(tx, call.workspace.id);
    const { id } = await getOpenUpload(call, tx, bucket);
    await tx.deleteFrom('s3_uploads').where('id', '=', id).execute();
  });
  sendEmpty(call.request.response, 204);
};
