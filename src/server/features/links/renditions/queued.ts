// Renditions that take too long for a visitor to wait: a job makes them, and a task row tells how far it has come.
import { ApiError } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { handle, Job, type JobHandler, type JobRun } from '../../../platform/jobs/index.js';
import { perServer, type Services } from '../../feature.js';
import { isClean } from '../../library/files/index.js';
import { obtainRendition } from './obtain.js';
import type { Original, Product, Stage } from './recipe.js';
import { findStored } from './store.js';
import type { RenditionId, RenditionKind, RenditionTaskRow } from './tables.js';

const reportInterval = second;

export interface QueuedWork {
  stage: Stage;
  signal: AbortSignal;
  /** Takes the share of the work that is done, from 0 to 1. */
  report(share: number): void;
}

export interface Producer {
  kind: RenditionKind;
  key: string;
  /** Asked when the work's turn has come, which may be long after it was queued. */
  isWanted(original: Original): Promise<boolean>;
  /** A 4xx `ApiError` is a failure for good, and its message is shown. Anything else is tried again. */
  produce(original: Original, work: QueuedWork): Promise<Product>;
}

/** By key. */
const producers = perServer(() => new Map<string, Producer>());

export function registerProducer(services: Services, producer: Producer): void {
  producers(services).set(producer.key, producer);
}

const makeJob = new Job<RenditionId>('renditions.make', { attempts: 3, concurrency: 1 });

export async function dropTask(tx: Tx, { revision_id, key }: RenditionId): Promise<void> {
  await tx.deleteFrom('rendition_tasks').where('revision_id', '=', revision_id).where('key', '=', key).execute();
}

async function updateTask(tx: Tx, { revision_id, key }: RenditionId, change: Partial<RenditionTaskRow>): Promise<void> {
  await tx
    .updateTable('rendition_tasks')
    .set(change)
    .where('revision_id', '=', revision_id)
    .where('key', '=', key)
    .execute();
}

export const findTask = (db: Reader, { revision_id, key }: RenditionId): Promise<RenditionTaskRow | undefined> =>
  db
    .selectFrom('rendition_tasks')
    .selectAll()
    .where('revision_id', '=', revision_id)
    .where('key', '=', key)
    .executeTakeFirst();

/** Does nothing if the rendition is stored, is queued, or has failed. */
export async function queueRendition(
  { jobs }: Services,
  tx: Tx,
  { revision_id, key }: RenditionId,
  options: { workspaceId: string; priority?: number },
): Promise<void> {
  if (await findStored(tx, { revision_id, key })) return;
  const added = await tx
    .insertInto('rendition_tasks')
    .columns(['revision_id', 'key'])
    .expression(({ selectFrom, val }) =>
      selectFrom('revisions')
        .select(['id', val(key).as('key')])
        .where('id', '=', revision_id),
    )
    .onConflict((conflict) => conflict.doNothing())
    .returning('key')
    .execute();
  if (added.length > 0) await jobs.enqueue(tx, makeJob, { revision_id, key }, options);
}

const findOriginal = (db: Reader, revisionId: string) =>
  db
    .selectFrom('revisions')
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['revisions.id as revision_id', 'file_id', 'workspace_id', 'mime', 'scan_status'])
    .select(['blob_id', 'blobs.size', 'blobs.sha256', 'wrapped_key'])
    .where('revisions.id', '=', revisionId)
    .executeTakeFirst();

async function runTask(services: Services, id: RenditionId, { signal, isLastAttempt }: JobRun): Promise<void> {
  const { db } = services;
  const producer = producers(services).get(id.key);
  const original = await findOriginal(db.read, id.revision_id);
  if (producer && original && isClean(original.scan_status) && (await producer.isWanted(original))) {
    let reportedAt = Number.NEGATIVE_INFINITY;
    const report = (share: number) => {
      if (performance.now() - reportedAt < reportInterval) return;
      reportedAt = performance.now();
      db.write((tx) => updateTask(tx, id, { percent: Math.min(99, Math.floor(100 * share)) })).catch(() => {});
    };
    report(0);
    try {
      const produce = (stage: Stage) => producer.produce(original, { stage, signal, report });
      await obtainRendition(services, original, { kind: producer.kind, key: id.key, produce });
    } catch (error) {
      const isFinal = error instanceof ApiError && error.status < 500;
      if (isFinal || (isLastAttempt && !signal.aborted)) {
        const reason = isFinal ? error.message : 'The server could not finish the work';
        await db.write((tx) => updateTask(tx, id, { error: reason }));
      }
      if (isFinal) return;
      throw error;
    }
  }
  await db.write((tx) => dropTask(tx, id));
}

export const makeQueuedRenditions = (services: Services): JobHandler =>
  handle(makeJob, (id, run) => runTask(services, id, run));
