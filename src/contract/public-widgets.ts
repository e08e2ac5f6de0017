import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { declaredType } from './inbox.js';
import { operation } from './operation.js';
import { widget, widgetMode } from './widgets.js';

const publicWidget = widget.pick({ mode: true, acceptedTypes: true, maxBytes: true, buttonText: true, theme: true });
export type PublicWidget = z.output<typeof publicWidget>;

const widgetUpload = z.object({
  filename: z.string().min(1).max(512),
  size: z.int().min(1),
  contentType: declaredType,
});
export type WidgetUpload = z.output<typeof widgetUpload>;

const widgetSession = z.object({
  sessionToken: z.string(),
  uploadUrl: z.string(),
  expiresAt: timestamp,
  permission: widgetMode.describe('What the one upload of this session may do'),
});
export type WidgetSession = z.output<typeof widgetSession>;

const widgetResult = z.object({
  status: z.enum(['awaiting_approval', 'published']),
  assetId: id.nullable(),
  replacementRequestId: z.null(),
});
export type WidgetResult = z.output<typeof widgetResult>;

const sessionState = z.object({
  status: z.enum(['uploading', 'failed', ...widgetResult.shape.status.options]),
  assetId: id.nullable(),
});
export type WidgetSessionState = z.output<typeof sessionState>;

const path = '/api/public/widgets/{public_key}';
const fromAnotherSite = { access: access.public, crossOrigin: true } as const;
const Origin = "One of the widget's `allowedOrigins`.";
const refusals = { 403: 'The widget is inactive, or the origin is not allowed.', 404: 'There is no such widget.' };

export const publicWidgetOperations = {
  getPublicWidget: operation({
    method: 'GET',
    path,
    summary: 'Read how a widget looks and what it accepts',
    ...fromAnotherSite,
    headers: { Origin },
    response: publicWidget,
    errors: refusals,
  }),
  initializeWidgetUpload: operation({
    method: 'POST',
    path: `${path}/initialize`,
    summary: 'Start a widget upload',
    description: 'PUT the bytes as `application/octet-stream` and complete the session within ten minutes.',
    ...fromAnotherSite,
    headers: { Origin },
    body: widgetUpload,
    response: widgetSession,
    errors: {
      ...refusals,
      409: 'The destination is gone.',
      413: 'Above `maxBytes` or the limit of the destination, `upload_size_limit`, or `temporary_intake_storage_limit`.',
      415: 'The widget or its destination does not accept the type.',
      422: 'The file name is not valid.',
      429: 'More than 120 a minute from one address.',
      507: 'The disk is full.',
    },
  }),
  getWidgetSession: operation({
    method: 'GET',
    path: `${path}/session`,
    summary: 'Find out whether a widget upload was handed in',
    description: 'For a sender who did not get the answer to `complete`. It does not tell what a reviewer decided.',
    ...fromAnotherSite,
    headers: { Origin, Authorization: '`Bearer` and the `sessionToken`.' },
    response: sessionState,
    errors: { ...refusals, 401: 'The session token is missing or not known.' },
  }),
  completeWidgetUpload: operation({
    method: 'POST',
    path: `${path}/complete`,
    summary: 'Hand in a widget upload',
    ...fromAnotherSite,
    headers: { Origin, Authorization: '`Bearer` and the `sessionToken`, which works once.' },
    response: widgetResult,
    errors: {
      ...refusals,
      400: 'The declared number of bytes has not arrived.',
      401: 'The session token is missing or not known.',
      409: 'The session has expired or was used, or the destination is gone.',
      422: 'The file fails validation.',
    },
  }),
};
