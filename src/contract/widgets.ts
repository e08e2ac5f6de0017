import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { openingErrors, typeRules } from './inbox.js';
import { operation } from './operation.js';
import { publication, timing } from './schedules.js';

export const widgetMode = z.enum(['create', 'replace']);
const theme = z.enum(['light', 'dark', 'auto']);
const approvalMode = z.enum(['review', 'auto']);

export const widget = z.object({
  id,
  name: z.string(),
  publicKey: z.string(),
  mode: widgetMode,
  destinationBucketId: id.nullable(),
  assetId: id.nullable(),
  collectionId: id.nullable(),
  acceptedTypes: typeRules,
  maxBytes: z.int(),
  buttonText: z.string(),
  theme,
  allowedOrigins: z.array(z.string()),
  approvalMode,
  active: z.boolean(),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type Widget = z.output<typeof widget>;

const widgetInput = z.object({
  name: z.string().describe('1 to 200 characters'),
  allowedOrigins: z
    .union([z.array(z.string()), z.string()])
    .describe('1 to 30 origins such as `https://example.com`. One value may hold several, split by commas or spaces.'),
  mode: widgetMode.default('create'),
  destinationBucketId: id.nullish().describe('Required in create mode'),
  assetId: id.nullish().describe('Required in replace mode'),
  collectionId: id.nullish(),
  acceptedTypes: typeRules.default([]),
  maxBytes: z.int().default(26_214_400),
  buttonText: z.string().default('Choose a file').describe('1 to 80 characters'),
  theme: theme.default('light'),
  approvalMode: approvalMode.default('review'),
  allowAutoPublish: z.boolean().default(false).describe('Must be true if `approvalMode` is `auto`'),
  active: z.boolean().default(true),
});
export type WidgetInput = z.output<typeof widgetInput>;

const widgetSubmission = z.object({
  id,
  widgetId: id,
  widgetName: z.string(),
  mode: widgetMode,
  filename: z.string(),
  contentType: z.string(),
  byteSize: z.int(),
  origin: z.string(),
  status: z.enum(['awaiting_approval', 'approved', 'rejected', 'failed', 'expired']),
  resultAssetId: id.nullable(),
  publication,
  canReopen: z.boolean().describe('Whether it has failed, and its bytes are still kept'),
  createdAt: timestamp,
  expiresAt: timestamp,
});
export type WidgetSubmission = z.output<typeof widgetSubmission>;

const widgetApproval = timing.extend({
  bucketId: id.nullish().describe("Makes it a new file in this bucket, in place of the widget's destination"),
});
export type WidgetApproval = z.output<typeof widgetApproval>;

const submission = '/api/widget-submissions/{submission_id}';
const unknownWidget = { 404: 'The workspace has no such widget.' };
const unknownSubmission = { 404: 'The workspace has no such submission.' };
const inputErrors = {
  409: '`feature_limit_reached`.',
  413: "`maxBytes` is above 2 GB or the plan's upload limit.",
  422: 'A value is not acceptable; the message says which.',
};

export const widgetOperations = {
  createWidget: operation({
    method: 'POST',
    path: '/api/widgets',
    summary: 'Make an upload widget for other websites',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: widgetInput,
    status: 201,
    response: widget,
    errors: inputErrors,
  }),
  listWidgets: operation({
    method: 'GET',
    path: '/api/widgets',
    summary: 'List widgets, newest first',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(widget),
  }),
  updateWidget: operation({
    method: 'PATCH',
    path: '/api/widgets/{widget_id}',
    summary: "Replace a widget's configuration",
    description: 'Omitted fields return to their defaults.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: widgetInput,
    response: widget,
    errors: { ...unknownWidget, ...inputErrors },
  }),
  deleteWidget: operation({
    method: 'DELETE',
    path: '/api/widgets/{widget_id}',
    summary: 'Delete a widget and its uploads that await approval or have failed',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    status: 204,
    errors: unknownWidget,
  }),
  listWidgetSubmissions: operation({
    method: 'GET',
    path: '/api/widget-submissions',
    summary: 'List the 200 newest widget uploads',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(widgetSubmission),
  }),
  downloadWidgetSubmission: operation({
    method: 'GET',
    path: `${submission}/download`,
    summary: 'Get five-minute URLs for an upload that awaits approval',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'download',
    response: z.object({ url: z.string(), previewUrl: z.string(), filename: z.string(), contentType: z.string() }),
    errors: openingErrors,
  }),
  approveWidgetSubmission: operation({
    method: 'POST',
    path: `${submission}/approve`,
    summary: 'Approve a widget upload',
    description:
      '`publishAt` and `rollbackAt` apply in replace mode. If the destination is gone or refuses the file, it becomes `failed`.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: widgetApproval,
    response: z.object({ status: z.literal('approved'), assetId: id }),
    errors: {
      ...unknownSubmission,
      409: 'It does not await approval, its destination is gone, or `scan_incomplete`.',
      410: 'It has waited for more than seven days.',
      422: 'The file fails validation, or the bucket or the schedule is not valid.',
    },
  }),
  reopenWidgetSubmission: operation({
    method: 'POST',
    path: `${submission}/reopen`,
    summary: 'Return a failed widget upload to review',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: z.object({ status: z.literal('awaiting_approval') }),
    errors: { ...unknownSubmission, 409: 'It has not failed.', 410: 'Its bytes are no longer kept.' },
  }),
  rejectWidgetSubmission: operation({
    method: 'POST',
    path: `${submission}/reject`,
    summary: 'Reject a widget upload and delete its bytes',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: z.object({ status: z.literal('rejected') }),
    errors: { ...unknownSubmission, 409: 'It does not await approval.' },
  }),
};
