import { z } from 'zod';
import { access } from './access.js';
import { flag, id, timestamp } from './common.js';
import { candidatePreview, declaredType, openingErrors } from './inbox.js';
import { operation } from './operation.js';
import { publication, timing } from './schedules.js';

const replacementRequest = z.object({
  id,
  assetId: id,
  recipientName: z.string().nullable(),
  note: z.string().nullable(),
  status: z
    .enum(['pending', 'submitted', 'approved', 'scheduled', 'rejected', 'revoked'])
    .describe('`scheduled` becomes `approved` once its `publication` no longer waits'),
  publication,
  filename: z.string().nullable(),
  byteSize: z.int().nullable(),
  mime: z.string().nullable(),
  expiresAt: timestamp,
  submittedAt: timestamp.nullable(),
  decidedAt: timestamp.nullable(),
  createdAt: timestamp,
});
export type ReplacementRequest = z.output<typeof replacementRequest>;

const sharedRequest = replacementRequest.extend({ token: z.string(), sharePath: z.string() });
export type SharedReplacementRequest = z.output<typeof sharedRequest>;

const namedRequest = replacementRequest.extend({ assetName: z.string() });

const publicRequest = namedRequest.extend({ workspaceName: z.string(), canUpload: z.boolean(), maxBytes: z.int() });
export type PublicReplacementRequest = z.output<typeof publicRequest>;

const newRequest = z.object({
  recipientName: z.string().max(200).nullish(),
  note: z.string().max(2000).nullish(),
  expiresInDays: z.int().min(1).max(30).default(7),
});
export type NewReplacementRequest = z.output<typeof newRequest>;

const reviewedHash = z.string().max(64).nullish().describe('Decide only on the bytes with this SHA-256');

const ofFile = '/api/assets/{asset_id}/replacement-requests';
const one = `${ofFile}/{request_id}` as const;
const byToken = '/api/replacement-requests/{token}';
const unknown = { 404: 'There is no such file or request.' };
const linkErrors = { 404: 'The token is not known.', 410: 'The request has expired, or was rejected or revoked.' };

export const replacementRequestOperations = {
  createReplacementRequest: operation({
    method: 'POST',
    path: ofFile,
    summary: 'Make a link through which an outsider sends a new version of a file',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    body: newRequest,
    response: sharedRequest,
    errors: { 404: 'There is no such file.', 409: 'The id is that of a bucket, or of a file in the trash.' },
  }),
  listFileReplacementRequests: operation({
    method: 'GET',
    path: ofFile,
    summary: "List a file's 50 newest replacement requests",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(replacementRequest),
    errors: { 404: 'There is no such file.' },
  }),
  listReplacementRequests: operation({
    method: 'GET',
    path: '/api/assets/replacement-requests',
    summary: "List the workspace's 200 newest replacement requests",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(namedRequest),
  }),
  previewReplacement: operation({
    method: 'GET',
    path: `${one}/preview`,
    summary: 'Get a five-minute URL for the proposed file',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: candidatePreview.extend({ hash: z.string().describe('SHA-256 of the bytes') }),
    errors: openingErrors,
  }),
  approveReplacement: operation({
    method: 'POST',
    path: `${one}/approve`,
    summary: 'Make the proposed file a revision, now or later',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    body: timing.extend({ hash: reviewedHash }),
    response: flag('approved').extend({ version: z.int(), scheduledJobId: id.nullable() }),
    errors: {
      ...unknown,
      409: 'Nothing awaits a decision, `candidate_changed`, or `scan_incomplete`.',
      413: 'The size limit of the bucket is exceeded.',
      415: 'The bucket does not allow the type, or the bytes contradict the declared one.',
      422: 'The schedule is not valid, or `malware_detected`.',
    },
  }),
  rejectReplacement: operation({
    method: 'POST',
    path: `${one}/reject`,
    summary: 'Delete the proposed file and close the link',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    body: z.object({ hash: reviewedHash }),
    response: flag('rejected'),
    errors: { ...unknown, 409: 'Nothing awaits a decision, or `candidate_changed`.' },
  }),
  rotateReplacementLink: operation({
    method: 'POST',
    path: `${one}/rotate-link`,
    summary: 'Give a request a new link, ending the old one',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    response: sharedRequest,
    errors: { ...unknown, 409: 'The request is closed.', 410: 'The request has expired.' },
  }),
  revokeReplacementRequest: operation({
    method: 'DELETE',
    path: one,
    summary: 'Close the link and delete any proposed file',
    description: 'A file that was approved for later, and is not yet published, has its schedule cancelled.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    response: flag('revoked'),
    errors: unknown,
  }),
  getPublicReplacementRequest: operation({
    method: 'GET',
    path: byToken,
    summary: 'Read a replacement request by its link',
    access: access.public,
    response: publicRequest,
    errors: linkErrors,
  }),
  startReplacementUpload: operation({
    method: 'POST',
    path: `${byToken}/upload`,
    summary: 'Get a URL for the bytes of a proposed file',
    description: 'PUT them as `application/octet-stream` within 15 minutes, then submit the `tempKey`.',
    access: access.public,
    body: z.object({ size: z.int().min(1), contentType: declaredType }),
    response: z.object({ uploadUrl: z.string(), tempKey: z.string() }),
    errors: {
      ...linkErrors,
      409: 'A file has already been approved.',
      413: 'Above 2 GB or the limit of the bucket, `upload_size_limit`, or `temporary_intake_storage_limit`.',
      507: 'The disk is full.',
    },
  }),
  submitReplacement: operation({
    method: 'POST',
    path: `${byToken}/submit`,
    summary: 'Hand in the uploaded bytes for review',
    access: access.public,
    body: z.object({
      tempKey: z.string().min(1).max(200),
      filename: z.string().min(1).max(300),
      contentType: z.string().max(128).nullish(),
    }),
    response: flag('submitted').extend({ filename: z.string(), byteSize: z.int() }),
    errors: {
      ...linkErrors,
      400: "The key is not this request's, or its bytes have not arrived.",
      409: 'A file has already been approved.',
      413: 'The size limit of the bucket is exceeded.',
      415: 'The bucket does not allow the name or the type.',
      422: 'The file name is not valid.',
    },
  }),
};
