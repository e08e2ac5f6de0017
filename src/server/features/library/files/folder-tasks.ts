import { setTimeout } from 'node:timers/promises';
import { fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { Job } from '../../../platform/jobs/index.js';
import { SingleFlight } from '../../../platform/single-flight.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace, writeLocked } from '../../core/workspaces/index.js';
import { perServer, type Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { getBucket, requireMayDestroy } from '../buckets/index.js';
import { beginDelete, moveFirstUploads, type Step, stepFolderTask } from './folder-steps.js';
import { folderTaskBegun } from './hooks.js';
import type { FolderTaskRow, Transfer } from './tables.js';
import { stepTransfer, transferOf } from './transfer-steps.js';

/** Milliseconds between steps, in which other requests have the event loop and the workspace to themselves. */
const pause = 3;

/** Finishes a task whose request did not get to. */
export const folderTaskJob = new Job<{ taskId: string }>('folders.finish', { attempts: 200, concurrency: 2 });

/** The tasks that this node is working through, so that a job joins a request instead of splitting its count. */
const running = perServer(() => new SingleFlight<number>());

/**
 * Moves or copies a folder, or with no `to_path` deletes it, and resolves with the number of files. A small one takes a single
 * transaction. A large one is recorded with its first step, and from then on is finished even after a crash.
 */
export async function runFolderTask(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  paths: Pick<FolderTaskRow, 'from_path' | 'to_path'>,
  transfer?: Transfer,
): Promise<number> {
  const first = await writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    if (transfer?.action === 'move') requireMayDestroy(by, bucket, 'move files out of it');
    const now = services.clock.now();
    const task = {
      id: newId(),
      workspace_id: by.workspaceId,
      bucket_id: bucket.id,
      ...paths,
      after_key: paths.from_path,
      trashed_folder_id: null as string | null,
      transfer: transfer ? JSON.stringify(transfer) : null,
      created_at: now,
    };
    await requireNoOverlap(tx, task);
    if (paths.to_path === null) task.trashed_folder_id = await beginDelete(tx, task);
    else if (!transfer) await moveFirstUploads(tx, task, paths.to_path);
    await recordAudit(services, tx, by, {
      asset: bucket,
      ...(paths.to_path === null
        ? { action: 'bucket.folder_delete', metadata: { path: paths.from_path } }
        : {
            action: `bucket.folder_${transfer?.action ?? 'rename'}`,
            metadata: { ...paths, to_bucket_id: transfer?.bucketId },
          }),
    });
    if (transfer?.action !== 'copy') await services.hooks.fire(tx, folderTaskBegun, { task });
    const step = await takeStep(services, tx, task);
    if (step.rest) {
      await insertRow(tx, 'folder_tasks', step.rest);
      await services.jobs.enqueue(
        tx,
        folderTaskJob,
        { taskId: task.id },
        { workspaceId: by.workspaceId, runAt: now + 5 * second },
      );
    }
    return step;
  });
  return first.files + (first.rest ? await finishFolderTask(services, first.rest.id) : 0);
}

function takeStep(services: Services, tx: LockedTx, task: FolderTaskRow): Promise<Step> {
  const transfer = transferOf(task);
  return transfer ? stepTransfer(services, tx, task, transfer) : stepFolderTask(services, tx, task);
}

type Paths = Pick<FolderTaskRow, 'bucket_id' | 'from_path' | 'to_path'> & Partial<Pick<FolderTaskRow, 'transfer'>>;

/** The folders that a task works on, each as its bucket's id and its path. */
function placesOf(task: Paths): string[] {
  const from = `${task.bucket_id}/${task.from_path}`;
  return task.to_path === null ? [from] : [from, `${transferOf(task)?.bucketId ?? task.bucket_id}/${task.to_path}`];
}

export async function requireNoOverlap(tx: Tx, task: Paths): Promise<void> {
  // The table holds only the few tasks that are under way.
  const others = await tx.selectFrom('folder_tasks').selectAll().execute();
  const busy = others.find((other) =>
    placesOf(other).some((a) => placesOf(task).some((b) => a.startsWith(b) || b.startsWith(a))),
  );
  if (busy)
    fail(409, {
      code: 'folder_busy',
      message: `${busy.from_path} is being moved, copied or deleted; try again shortly`,
    });
}

export function finishFolderTask(services: Services, taskId: string, signal?: AbortSignal): Promise<number> {
  return running(services).run(taskId, () => runSteps(services, taskId, signal));
}

async function runSteps(services: Services, taskId: string, signal?: AbortSignal): Promise<number> {
  let files = 0;
  for (;;) {
    signal?.throwIfAborted();
    const step = await services.db.write(async (tx) => {
      const stored = tx.selectFrom('folder_tasks').selectAll().where('id', '=', taskId);
      const found = await stored.executeTakeFirst();
      if (!found) return undefined;
      const { locked } = await lockWorkspace(tx, found.workspace_id);
      // Another node may have taken a step while this one waited for the lock.
      const task = await stored.executeTakeFirst();
      const done = task && (await takeStep(services, locked, task));
      if (done?.rest) await tx.updateTable('folder_tasks').set(done.rest).where('id', '=', taskId).execute();
      else await tx.deleteFrom('folder_tasks').where('id', '=', taskId).execute();
      return done;
    });
    files += step?.files ?? 0;
    if (!step?.rest) return files;
    await setTimeout(pause);
  }
}
