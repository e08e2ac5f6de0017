import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { operation } from './operation.js';
import { scanStatus } from './revisions.js';

export const declaredType = z.string().max(128).default('application/octet-stream');

export const typeRules = z
  .array(z.string())
  .describe('Media types, wildcards such as `image/*`, or extensions. Empty accepts any file.');

export const candidatePreview = z.object({
  url: z.string(),
  mime: z.string(),
  filename: z.string(),
  previewable: z.boolean().describe('Whether the URL shows the file; otherwise it downloads it'),
  expiresIn: z.int(),
});
export type CandidatePreview = z.output<typeof candidatePreview>;

/** What opening a file from outside may be refused with. */
export const openingErrors = {
  403: '`malware_detected`.',
  404: 'No such file awaits a decision.',
  409: '`scan_incomplete`: the scanner cannot check the file at present.',
};

const obstacle = z.string().nullable().describe('Why the destination would refuse the file, as a sentence');

const inboxItem = z.object({
  kind: z.enum(['replacement_request', 'request_form', 'widget']),
  id: id.describe('Of the replacement request, the form file or the widget submission'),
  source: z.string().describe('The note of the request, the form and its field, or the widget'),
  sender: z.string().nullable().describe('As they named themselves, or the origin of a widget upload'),
  filename: z.string(),
  mime: z.string(),
  byteSize: z.int(),
  hash: z.string().describe('SHA-256 of the bytes'),
  scanStatus,
  thumbnailUrl: z.string().nullable().describe('Lasts five minutes. Null unless it is a clean picture, PDF or video.'),
  assetId: id.nullable().describe('The file that it would replace'),
  bucketId: id.nullable().describe('Where it would go as a new file'),
  current: z
    .object({ name: z.string(), version: z.int(), mime: z.string(), byteSize: z.int() })
    .nullable()
    .describe('The file of `assetId` as it is now; null if there is none'),
  obstacle,
  isUnfinished: z.boolean().describe("Whether it is a form's file whose sender has not finished"),
  submittedAt: timestamp,
  expiresAt: timestamp.nullable(),
});
export type InboxItem = z.output<typeof inboxItem>;

export const inboxOperations = {
  listInbox: operation({
    method: 'GET',
    path: '/api/inbox',
    summary: 'List the files from outside that await a decision',
    description: 'The 200 newest, from replacement requests, request forms and widgets. `total` counts them all.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.object({ items: z.array(inboxItem), total: z.int() }),
  }),
  getInboxObstacle: operation({
    method: 'GET',
    path: '/api/inbox/{item_id}/obstacle',
    summary: 'Ask whether another bucket would take a file that awaits a decision',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ bucketId: id }),
    response: z.object({ obstacle }),
    errors: { 404: openingErrors[404], 422: "The bucket is not the workspace's." },
  }),
};
