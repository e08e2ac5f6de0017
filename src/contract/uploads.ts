import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, id, queryInteger, timestamp } from './common.js';
import { detailsChange } from './details.js';
import { objectKey, visibility } from './files.js';
import { operation } from './operation.js';

export const finalUploadStatuses = ['ready', 'blocked', 'failed', 'cancelled'] as const;
export const uploadStatus = z.enum(['created', 'uploaded', 'committing', 'scanning', ...finalUploadStatuses]);
export type UploadStatus = z.output<typeof uploadStatus>;

export const uploadSession = z.object({
  id,
  batchId: id,
  bucketId: id,
  objectAssetId: id.nullable(),
  filename: z.string(),
  path: z.string(),
  contentType: z.string(),
  expectedSize: z.int(),
  status: uploadStatus,
  revisionNumber: z.int().nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  expiresAt: timestamp,
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type UploadSession = z.output<typeof uploadSession>;

const tusUrl = z
  .string()
  .describe('Takes the bytes by tus 1.0 in place of `uploadUrl`, for as long as the upload lasts');

const batchStatus = z.enum(['active', 'complete', 'partial']);

export const newUploadBatch = z.object({
  id,
  status: batchStatus,
  totalFiles: z.int(),
  files: z.array(uploadSession.extend({ uploadUrl: z.string(), tusUrl })),
});
export type NewUploadBatch = z.output<typeof newUploadBatch>;

export const uploadBatch = newUploadBatch.extend({
  completedFiles: z.int(),
  failedFiles: z.int(),
  files: z.array(uploadSession),
});
export type UploadBatch = z.output<typeof uploadBatch>;

const contentType = z.string().max(128).default('application/octet-stream');

export const uploadBatchRequest = z.object({
  bucketId: id,
  files: z
    .array(
      z.object({
        filename: z.string().min(1).max(512),
        size: z.int().min(1).nullish().describe('Required: the exact number of bytes'),
        path: z.string().max(1024).default(''),
        contentType,
        visibility: visibility
          .optional()
          .describe('Set together with the revision, so that the link is never open by mistake'),
        ...detailsChange.shape,
      }),
    )
    .min(1)
    .max(100),
});
export type UploadBatchRequest = z.output<typeof uploadBatchRequest>;

const tempUpload = z.object({
  upload_temp_key: z.string().min(1).max(200),
  original_filename: z.string().max(512).optional(),
});
const tooLarge = { 413: '`upload_size_limit`, or the storage allowance is used up.', 507: 'The disk is full.' };
const commitDetails = {
  headers: { 'If-Match': 'Commit only if the current revision has this ETag.' },
  errors: {
    404: 'There is no such bucket or file.',
    412: '`If-Match` does not name the current revision.',
    413: 'The storage allowance or the size limit of the bucket is exceeded.',
    415: 'The bucket does not allow the type, or the bytes contradict the declared one.',
    422: 'The key is not valid, or the bytes hold malware.',
  },
};
const unknownSession = { 404: 'The workspace has no such session.' };

export const uploadOperations = {
  createUploadBatch: operation({
    method: 'POST',
    path: '/api/upload-batches',
    summary: 'Start uploading up to 100 files',
    description: 'PUT each file to its `uploadUrl` as `application/octet-stream`, then complete its session.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    body: uploadBatchRequest,
    status: 201,
    response: newUploadBatch,
    errors: { ...bucketErrors, ...tooLarge, 422: '`upload_size_required`, or a path or name is not valid.' },
  }),
  getUploadBatch: operation({
    method: 'GET',
    path: '/api/upload-batches/{batch_id}',
    summary: 'Read a batch and its sessions',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: uploadBatch,
    errors: { 404: 'The workspace has no such batch.' },
  }),
  uploadContent: operation({
    method: 'PUT',
    path: '/api/upload-sessions/{session_id}/content',
    summary: "Send a session's bytes through the API",
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    body: 'bytes',
    response: uploadSession,
    errors: {
      ...unknownSession,
      409: 'The session no longer takes bytes.',
      410: 'The session has expired.',
      502: 'Storage failed.',
    },
  }),
  completeUpload: operation({
    method: 'POST',
    path: '/api/upload-sessions/{session_id}/complete',
    summary: 'Turn uploaded bytes into a file',
    description: 'The work goes on in the background; read the batch until the session is final.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    headers: { 'Idempotency-Key': 'Unique to the session; send the same one on a retry.' },
    status: 202,
    response: uploadSession,
    errors: { ...unknownSession, 409: 'Already committing, or another key was used.', 410: 'The session has expired.' },
  }),
  completeUploadBatch: operation({
    method: 'POST',
    path: '/api/upload-batches/{batch_id}/complete',
    summary: 'Complete every session of a batch whose bytes have arrived',
    description: 'The other sessions are left as they are, so the call can be repeated.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    status: 202,
    response: uploadBatch,
    errors: { 404: 'The workspace has no such batch.' },
  }),
  streamUploadEvents: operation({
    method: 'GET',
    path: '/api/events/stream',
    summary: "Follow the workspace's upload sessions",
    description: 'Server-sent `upload.updated` events, each with `{type, upload}`. History is not replayed.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    produces: 'text/event-stream',
    errors: { 429: 'The workspace has too many open streams.' },
  }),
  cancelUpload: operation({
    method: 'DELETE',
    path: '/api/upload-sessions/{session_id}',
    summary: 'Cancel an upload',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    response: uploadSession,
    errors: { ...unknownSession, 409: 'The upload has already ended.' },
  }),
  createTempUpload: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/objects/upload-temp',
    summary: 'Get a URL for the bytes of a replacement',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    query: z.object({ size: queryInteger.pipe(z.int().min(1)), content_type: contentType }),
    response: z.object({ uploadUrl: z.string(), tusUrl, tempKey: z.string() }),
    errors: { ...bucketErrors, ...tooLarge },
  }),
  replaceFile: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/objects/replace',
    summary: 'Put new bytes behind a key, creating the file if there is none',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    query: tempUpload.extend({ key: objectKey }),
    response: flag('replaced').extend({ version: z.int(), objectAssetId: id }),
    ...commitDetails,
  }),
  commitFile: operation({
    method: 'POST',
    path: '/api/assets/{asset_id}/commit',
    summary: 'Put new bytes behind an asset id',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    query: tempUpload,
    response: z.object({ version: z.int() }),
    ...commitDetails,
  }),
};
