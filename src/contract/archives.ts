import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { operation } from './operation.js';

const selection = z.strictObject({
  assetIds: z.array(id).max(10_000).default([]),
  folders: z
    .array(z.strictObject({ bucketId: id, path: z.string().max(2048).describe('Empty for the whole bucket') }))
    .max(1000)
    .default([]),
});
export type Selection = z.output<typeof selection>;

export const archiveOperations = {
  createArchive: operation({
    method: 'POST',
    path: '/api/archives',
    summary: 'Get a URL that downloads files and folders as one ZIP',
    description: 'The URL needs no credential, so that a browser can be sent to it. Nothing is packed until then.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'download',
    body: selection,
    status: 201,
    response: z.object({ url: z.string(), expiresAt: timestamp.describe('The download must have begun by then') }),
    errors: {
      404: 'One of the files, buckets or folders does not exist.',
      422: 'Nothing is selected.',
      429: "The workspace's delivery allowance is used up.",
    },
  }),
  downloadArchive: operation({
    method: 'GET',
    path: '/api/public/archives/{token}',
    summary: 'Download a ZIP that a member asked for',
    access: access.public,
    produces: 'application/zip',
    errors: { 404: 'The URL is not valid, or has expired.', 429: "The workspace's delivery allowance is used up." },
  }),
};
