import { z } from 'zod';
import { access } from './access.js';
import { flag, id, timestamp } from './common.js';
import { operation } from './operation.js';
import { parseTimestamp } from './time.js';

export const instant = z
  .string()
  .max(64)
  .refine((text) => !Number.isNaN(parseTimestamp(text)), 'must be an ISO 8601 time')
  .describe('ISO 8601; read as UTC if it has no offset');

/** When an approved revision becomes current, and when the one before it returns. Without `publishAt`, at once. */
export const timing = z.object({
  publishAt: instant.nullish(),
  rollbackAt: instant.nullish(),
  rollbackIfUnchanged: z
    .boolean()
    .nullish()
    .describe('Skips the rollback if another revision is published before it is due. Off unless given'),
});
export type Timing = z.output<typeof timing>;

const scheduledRevision = z.object({
  id,
  version: z.int(),
  publishAt: timestamp,
  rollbackAt: timestamp.nullable(),
  rollbackIfUnchanged: z.boolean().describe('Its rollback, or the rollback that it is, gives way to later edits'),
  status: z.enum(['queued', 'processing']).describe('`processing` is due, and waits for its malware scan'),
});
export type ScheduledRevision = z.output<typeof scheduledRevision>;

const path = '/api/assets/{asset_id}/scheduled-revisions';

export const publication = z
  .object({ state: z.enum(['waiting', 'published', 'rolled_back', 'cancelled']), publishAt: timestamp })
  .nullable()
  .describe('What became of an approval for later; null for any other. `cancelled` includes a schedule that failed.');
export type Publication = NonNullable<z.output<typeof publication>>;

export const scheduleOperations = {
  scheduleRevision: operation({
    method: 'POST',
    path,
    summary: 'Make a revision current at a later time',
    description: 'At `rollbackAt`, the revision that is current now returns.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: timing.extend({ version: z.int(), publishAt: instant }),
    response: z.object({ id, status: z.literal('queued'), publishAt: timestamp }),
    errors: {
      404: 'There is no such file or revision.',
      409: 'The revision holds malware, or the file already has 100 schedules.',
      422: '`publishAt` is not between 10 seconds and a year ahead, or `rollbackAt` is not in the year after it.',
    },
  }),
  listScheduledRevisions: operation({
    method: 'GET',
    path,
    summary: "List a file's waiting schedules, soonest first",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(scheduledRevision),
    errors: { 404: 'There is no such file.' },
  }),
  cancelScheduledRevision: operation({
    method: 'DELETE',
    path: `${path}/{job_id}`,
    summary: 'Cancel a schedule',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: flag('cancelled'),
    errors: { 404: 'There is no such file or schedule.', 409: 'The schedule is no longer queued.' },
  }),
};
