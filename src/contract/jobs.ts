import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, id, items, timestamp } from './common.js';
import { operation } from './operation.js';

const status = z.enum(['queued', 'running', 'failed']);

export const backgroundJob = z.object({
  id,
  type: z.string(),
  status,
  attempts: z.int(),
  error: z.string().nullable(),
  runAt: timestamp.nullable().describe('When a queued job is due'),
  createdAt: timestamp,
});
export type BackgroundJob = z.output<typeof backgroundJob>;

export const jobOperations = {
  listJobs: operation({
    method: 'GET',
    path: '/api/operations/jobs',
    summary: "List the workspace's waiting and failed background work, newest first",
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({ status: status.optional(), limit: clampedInteger(1, 200, 100) }),
    response: items(backgroundJob),
  }),
  retryJob: operation({
    method: 'POST',
    path: '/api/operations/jobs/{job_id}/retry',
    summary: 'Run a failed job again, or one that waits after a failure, now',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'expensive',
    response: backgroundJob,
    errors: { 404: 'The workspace has no such job.', 409: 'The job has not failed.' },
  }),
};
