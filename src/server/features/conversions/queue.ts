import { availableParallelism } from 'node:os';
import type { Tx } from '../../platform/db/index.js';
import { Job } from '../../platform/jobs/index.js';
import { perServer, type Services } from '../feature.js';
import type { ConversionRow } from './tables.js';

type Payload = { conversionId: string };

// Videos have places of their own, so that a picture never waits behind an hour of film.
export const convertJob = new Job<Payload>('conversions.convert', {
  attempts: 3,
  concurrency: Math.min(8, Math.max(2, availableParallelism())),
});
export const convertVideoJob = new Job<Payload>('conversions.convert-video', { attempts: 3, concurrency: 2 });

const priorities = { anonymous: 0, member: 1, priority: 2 };

export async function enqueue({ jobs }: Services, tx: Tx, job: ConversionRow): Promise<void> {
  const options = {
    workspaceId: job.workspace_id,
    priority: priorities[job.tier],
    // One lane for all anonymous callers always leaves a place to the others.
    ...(job.tier === 'anonymous' && { lane: 'anonymous' }),
  };
  await jobs.enqueue(tx, job.category === 'video' ? convertVideoJob : convertJob, { conversionId: job.id }, options);
}

/** Stops the engines that run on this node, by job. Other nodes notice a cancellation within a second. */
export const abortControllersOf = perServer(() => new Map<string, AbortController>());
