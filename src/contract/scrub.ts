import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { operation } from './operation.js';

export const damagedBlob = z.object({
  blobId: z.string(),
  problem: z.enum(['missing', 'damaged', 'unreadable']),
  foundAt: timestamp,
  files: z
    .array(
      z.object({
        workspaceId: id,
        workspaceName: z.string(),
        bucketId: id,
        assetId: id,
        key: z.string(),
        version: z.int(),
      }),
    )
    .describe('Up to 10 revisions with these bytes; none for a converted file or a waiting upload'),
});
export type DamagedBlob = z.output<typeof damagedBlob>;

export const scrubStatus = z.object({
  periodDays: z.int().describe('0 if the scrub is off'),
  progress: z.number().describe('Of the current pass, from 0 to 1'),
  checkedBytes: z.int().describe('In the current pass'),
  dueAt: timestamp.nullable().describe('When the current pass should end'),
  overdue: z.boolean().describe('Whether it is more than a day late'),
  lastCompletedAt: timestamp.nullable(),
  damagedCount: z.int(),
  damaged: z.array(damagedBlob).describe('The 100 that were found last'),
});
export type ScrubStatus = z.output<typeof scrubStatus>;

export const scrubOperations = {
  adminGetScrub: operation({
    method: 'GET',
    path: '/api/admin/scrub',
    summary: 'Show how far the check of all stored bytes has come, and the damage that is known',
    access: access.operator,
    scope: 'assets:read',
    cost: 'read',
    response: scrubStatus,
  }),
};
