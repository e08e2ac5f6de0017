import { uploadOperations as operations } from '../../../../contract/uploads.js';
import { validationError } from '../../../http/errors.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { getFile, parseKey } from '../files/index.js';
import { cancelSession, completeSession, receiveContent, type SessionName } from './advance-session.js';
import { createBatch, readBatch } from './batches.js';
import { streamUploadEvents } from './event-stream.js';
import { completeBatch } from './finish-batches.js';
import { toUploadSession } from './sessions.js';
import { commitTempUpload, createTempUpload } from './temp-uploads.js';

const named = ({ workspaceId }: { workspaceId: string }, params: { session_id: string }): SessionName => ({
  workspaceId,
  sessionId: params.session_id,
});

export const uploadRoutes = (services: Services): Route[] => [
  route(operations.createUploadBatch, ({ caller, body }) => createBatch(services, caller, body)),
  route(operations.getUploadBatch, ({ caller, params }) =>
    readBatch(services.db.read, caller.workspaceId, params.batch_id),
  ),
  route(operations.uploadContent, async ({ caller, params, body, header }) => {
    const length = header('content-length');
    return toUploadSession(
      await receiveContent(services, named(caller, params), body, length ? Number(length) : undefined),
    );
  }),
  route(operations.completeUpload, async ({ caller, params, header }) => {
    const key = header('idempotency-key');
    if (key && key.length > 255) throw validationError('header.Idempotency-Key: longer than 255 characters');
    return toUploadSession(await completeSession(services, named(caller, params), key));
  }),
  route(operations.completeUploadBatch, ({ caller, params }) =>
    completeBatch(services, caller.workspaceId, params.batch_id),
  ),
  route(operations.streamUploadEvents, ({ caller, request, response }) =>
    streamUploadEvents(services, caller, request, response),
  ),
  route(operations.cancelUpload, async ({ caller, params }) =>
    toUploadSession(await cancelSession(services, named(caller, params))),
  ),
  route(operations.createTempUpload, ({ caller, params, query }) =>
    createTempUpload(services, caller.workspaceId, params.bucket_id, query),
  ),
  route(operations.replaceFile, async ({ caller, params, query, header }) => {
    const bucket = await getBucket(services.db.read, caller.workspaceId, params.bucket_id);
    const { key } = parseKey(query.key);
    const { file, revision } = await commitTempUpload(services, caller, {
      bucket,
      key,
      target: { key },
      action: 'bucket.object_replace',
      tempKey: query.upload_temp_key,
      originalFilename: query.original_filename,
      ifMatch: header('if-match'),
    });
    return { replaced: true, version: revision.number, objectAssetId: file.id };
  }),
  route(operations.commitFile, async ({ caller, params, query, header }) => {
    const file = await getFile(services.db.read, caller.workspaceId, params.asset_id);
    const { revision } = await commitTempUpload(services, caller, {
      bucket: await getBucket(services.db.read, caller.workspaceId, file.bucket_id),
      key: file.key,
      target: { assetId: file.id },
      action: 'asset.commit',
      tempKey: query.upload_temp_key,
      originalFilename: query.original_filename,
      ifMatch: header('if-match'),
    });
    return { version: revision.number };
  }),
];
