import { z } from 'zod';
import { access } from './access.js';
import { id, queryBoolean, timestamp } from './common.js';
import { folderEntry } from './files.js';
import { mediaFacts } from './media-facts.js';
import { operation } from './operation.js';

const sharedFile = z.object({
  assetId: id.nullable().describe('Only inside a folder'),
  name: z.string(),
  size: z.int(),
  contentType: z.string(),
  etag: z.string().describe('SHA-256 of the stored bytes'),
  ...mediaFacts.shape,
  streaming: z.boolean().describe('Whether it is a video in a bucket with `video_streaming`'),
  alt: z.string().nullable(),
});
export type SharedFile = z.output<typeof sharedFile>;

const sender = z.string().describe("The workspace's name");

const openShare = z.object({
  locked: z.literal(false),
  sender,
  kind: z.enum(['file', 'folder']),
  name: z.string(),
  expiresAt: timestamp.nullable(),
  downloadsLeft: z.int().nullable().describe('Null without a limit. With one, only thumbnails can be previewed.'),
  fileCount: z.int().describe('In the whole share, at any depth'),
  size: z.int(),
  folders: z.array(folderEntry).describe('Their paths begin inside the share'),
  items: z.array(sharedFile).describe('Without those that have not passed scanning'),
  nextCursor: z.string().nullable(),
});
export type OpenShare = z.output<typeof openShare>;

const visit = z.object({ access: z.string().max(200).optional().describe('The access token, if it has a password') });
const member = id.optional().describe('A file inside a shared folder');

const path = '/api/public/shares/{token}';
const closed = {
  404: 'There is no such share.',
  410: '`share_expired`, `share_spent`, `share_revoked` or `share_gone`.',
};
const deliveryErrors = {
  ...closed,
  401: '`share_password_required`.',
  404: 'There is no such share, or the file is not in it.',
  409: 'The file has not passed scanning, or the folder is empty.',
  429: "The visitor's rate or the workspace's delivery allowance is used up.",
  451: "The workspace's country policy refuses the visitor.",
};

export const publicShareOperations = {
  describeShare: operation({
    method: 'GET',
    path,
    summary: 'Read a share as its visitors see it',
    description: 'This spends no download. Until the password is given, it names nothing that is shared.',
    access: access.public,
    query: visit.extend({
      path: z.string().max(2048).default('').describe('A folder inside the share'),
      cursor: z.string().max(2048).optional(),
    }),
    response: z.discriminatedUnion('locked', [openShare, z.object({ locked: z.literal(true), sender })]),
    errors: { ...closed, 404: 'There is no such share, or no such folder in it.' },
  }),
  unlockShare: operation({
    method: 'POST',
    path: `${path}/unlock`,
    summary: "Exchange a share's password for an access token",
    access: access.public,
    body: z.object({ password: z.string().max(1024) }),
    response: z.object({ accessToken: z.string(), expiresIn: z.int() }),
    errors: { ...closed, 401: 'The password is wrong.', 429: 'There have been too many attempts.' },
  }),
  startShareDownload: operation({
    method: 'POST',
    path: `${path}/downloads`,
    summary: "Take one of a share's downloads",
    description:
      'The URL opens one revision, or without `assetId` a folder as a ZIP. Fetching it, in ranges too, spends nothing more.',
    access: access.public,
    headers: { 'Idempotency-Key': 'A long random text. Within an hour, the same request with it takes no second use.' },
    query: visit.extend({ assetId: member }),
    body: z.strictObject({ assetId: member }),
    response: z.object({ url: z.string(), expiresAt: timestamp }),
    errors: { ...deliveryErrors, 422: '`pdf_sanitize_failed`.' },
  }),
  previewSharedFile: operation({
    method: 'GET',
    path: `${path}/preview`,
    summary: 'Show a shared file',
    description: 'Redirects to a five-minute URL. This spends no download.',
    access: access.public,
    query: visit.extend({
      assetId: member,
      thumbnail: queryBoolean.default(false).describe('A WebP up to 480 pixels wide'),
      stream: queryBoolean.default(false).describe("A video's HLS master playlist"),
    }),
    status: 307,
    errors: {
      ...deliveryErrors,
      400: '`thumbnail` and `stream` exclude each other.',
      403: 'A share with a download limit shows only thumbnails.',
    },
  }),
};
