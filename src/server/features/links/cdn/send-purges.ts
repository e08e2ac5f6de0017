import { hour, minute, second } from '../../../platform/clock.js';
import { lockRows, prepared, type Tx } from '../../../platform/db/index.js';
import { type Chore, Job } from '../../../platform/jobs/index.js';
import { notify } from '../../alerts/notifications/index.js';
import type { Services } from '../../feature.js';
import { callProvider, type Failure } from './call-provider.js';
import { countCall, nextAllowedAt } from './call-rate.js';
import { markPurged, mergeBacklog, nextBatch } from './queue.js';
import type { ConnectionRow } from './tables.js';

/** One call. The queue keeps the tags and the connection the backoff, so the job itself is not retried. */
export const purgeJob = new Job<{ connectionId: string }>('cdn.purge', { attempts: 1, concurrency: 32 });

/** Changes within this time share a call. */
const pollInterval = second / 2;
/** If a call's outcome is never recorded, the queue goes on after this long. */
const callLease = 30 * second;
const maxBackoff = 5 * minute;
/** About two minutes of failures. */
const failuresBeforeNotice = 7;
/** About a day of them, after which a deleted workspace's connection is given up. */
const failuresBeforeGivingUp = 300;

const selectDue = prepared((db, { now }: { now: number }) =>
  db
    .selectFrom('cdn_connections')
    .select('id')
    .where('next_call_at', '<=', now)
    .where(({ exists, selectFrom }) =>
      exists(selectFrom('cdn_purges').select('tag').whereRef('connection_id', '=', 'id').where('due_at', '<=', now)),
    ),
);

export const lockConnection = (tx: Tx, id: string): Promise<ConnectionRow | undefined> =>
  lockRows(tx, tx.selectFrom('cdn_connections').selectAll().where('id', '=', id)).executeTakeFirst();

export async function changeConnection(tx: Tx, id: string, change: Partial<ConnectionRow>): Promise<void> {
  await tx.updateTable('cdn_connections').set(change).where('id', '=', id).execute();
}

/** Of several nodes, the one that moves `next_call_at` on makes the call. */
async function startCall({ clock, jobs }: Services, tx: Tx, connectionId: string): Promise<void> {
  const connection = await lockConnection(tx, connectionId);
  const now = clock.now();
  if (!connection || connection.next_call_at > now) return;
  const allowedAt = nextAllowedAt(connection, now);
  if (allowedAt > now) return changeConnection(tx, connectionId, { next_call_at: allowedAt });
  await countCall(tx, connection, now);
  await changeConnection(tx, connectionId, { next_call_at: now + callLease });
  await mergeBacklog(tx, connection);
  await jobs.enqueue(tx, purgeJob, { connectionId });
}

export async function sendPurge(services: Services, connectionId: string, signal: AbortSignal): Promise<void> {
  const { db, clock } = services;
  const called = await db.read
    .selectFrom('cdn_connections')
    .selectAll()
    .where('id', '=', connectionId)
    .executeTakeFirst();
  if (!called) return;
  const batch = await nextBatch(db.read, called, clock.now());
  const tags = batch.map(({ tag }) => tag);
  const failure = tags.length > 0 ? await callProvider(services, called, tags, signal) : undefined;
  await db.write(async (tx) => {
    const connection = await lockConnection(tx, connectionId);
    // New settings may name another CDN, for which this outcome says nothing.
    if (connection?.sealed_token !== called.sealed_token) return;
    if (failure) return recordFailure(services, tx, connection, failure);
    const now = clock.now();
    await markPurged(tx, batch, now);
    const success = tags.length > 0 && { failures: 0, purged_at: now };
    await changeConnection(tx, connectionId, { ...success, next_call_at: nextAllowedAt(connection, now) });
  });
}

async function recordFailure(services: Services, tx: Tx, connection: ConnectionRow, failure: Failure): Promise<void> {
  const { id, workspace_id: workspaceId } = connection;
  const now = services.clock.now();
  const failures = connection.failures + 1;
  const wait = Math.max(failure.retryAfter, Math.min(2 ** failures * second, maxBackoff));
  await changeConnection(tx, id, { failures, error: failure.message, failed_at: now, next_call_at: now + wait });
  if (failures !== failuresBeforeNotice || !workspaceId) return;
  await notify(services, tx, {
    workspaceId,
    kind: 'cdn.failing',
    title: 'The CDN cannot be purged',
    body: `It may go on serving files that were replaced, deleted or made private. The last error: ${failure.message}`,
    path: '/settings/cdn',
    resource: { connectionId: id },
  });
}

/** A deleted workspace's connection goes once its purges are made, and a deleted connection's tags go with it. */
async function dropLeftovers(tx: Tx): Promise<void> {
  const waiting = tx.selectFrom('cdn_purges').select('connection_id');
  await tx
    .deleteFrom('cdn_connections')
    .where('workspace_id', 'is', null)
    .where((eb) => eb('id', 'not in', waiting).or('failures', '>=', failuresBeforeGivingUp))
    .execute();
  await tx
    .deleteFrom('cdn_purges')
    .where('connection_id', 'not in', tx.selectFrom('cdn_connections').select('id'))
    .execute();
}

export const purgeChores = (services: Services): Chore[] => [
  {
    name: 'start CDN purges',
    every: pollInterval,
    async run() {
      const { db, clock } = services;
      for (const { id } of await selectDue(db.read, { now: clock.now() })) {
        await db.write((tx) => startCall(services, tx, id));
      }
    },
  },
  { name: 'drop leftover CDN purges', every: hour, run: () => services.db.write(dropLeftovers) },
];
