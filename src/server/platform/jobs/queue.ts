import { EventEmitter } from 'node:events';
import type { Clock } from '../clock.js';
import { afterCommit, insertRow, type Tx } from '../db/index.js';
import { newId } from '../ids.js';
import type { Job } from './job.js';
import { dueIn } from './leases.js';

export interface EnqueueOptions {
  /** Shows the job to that workspace. */
  workspaceId?: string | null;
  runAt?: number;
  /** Higher goes first. */
  priority?: number;
  /** Jobs of one type and lane run one at a time on a node, so that one slow party cannot take every slot. */
  lane?: string;
}

export class JobQueue extends EventEmitter<{ enqueued: [] }> {
  constructor(private readonly clock: Clock) {
    super();
  }

  /** Takes the transaction that causes the job, so that neither can exist without the other. */
  async enqueue<Payload>(tx: Tx, job: Job<Payload>, payload: Payload, options: EnqueueOptions = {}): Promise<string> {
    const id = newId();
    const now = this.clock.now();
    await insertRow(tx, 'jobs', {
      id,
      type: job.type,
      workspace_id: options.workspaceId ?? null,
      lane: options.lane ?? null,
      payload: JSON.stringify(payload),
      status: 'queued',
      priority: options.priority ?? 0,
      attempts: 0,
      run_at: options.runAt ?? now,
      timed_at: now,
      created_at: now,
    });
    afterCommit(tx, () => this.emit('enqueued'));
    return id;
  }

  /** Makes a job that is waiting due now. */
  async hurry(tx: Tx, id: string): Promise<void> {
    const due = dueIn(0, this.clock.now());
    await tx.updateTable('jobs').set(due).where('id', '=', id).where('status', '=', 'queued').execute();
    afterCommit(tx, () => this.emit('enqueued'));
  }
}
