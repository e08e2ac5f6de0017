import { minute } from '../../../platform/clock.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { startThread, type Thread } from '../../../platform/threads.js';
import { perServer, type Services } from '../../feature.js';
import type { FoldStep } from './backlog.js';

/** Writers wait while a step runs. */
const filesPerStep = 150;

/** Has a thread, with a connection of its own, add the backlog to the files' rollups. */
class BacklogFolder {
  #thread: Thread | undefined;

  constructor(private readonly services: Services) {}

  /** Resolves once all that was in the backlog, or in one workspace's part of it, is in the rollups. */
  async fold(workspaceId?: string, signal?: AbortSignal): Promise<void> {
    const { databaseUrl, dataDir } = this.services.settings;
    for (const step of await this.#plan(workspaceId)) {
      if (signal?.aborted) return;
      this.#thread ??= startThread(new URL('./fold-worker.js', import.meta.url), {
        workerData: { databaseUrl, dataDir },
        minThreads: 0,
        idleTimeout: 3 * minute,
        // Or its connections to PostgreSQL would go unattended between steps.
        atomics: 'disabled',
      });
      await this.#thread.run(step);
    }
  }

  async close(): Promise<void> {
    await this.#thread?.close();
  }

  async #plan(workspaceId: string | undefined): Promise<FoldStep[]> {
    const shards = await this.services.db.read
      .selectFrom('traffic_backlog')
      .select((eb) => ['workspace_id', 'hour', 'shard', eb.fn.max('files').as('files')])
      .$if(workspaceId !== undefined, (query) => query.where('workspace_id', '=', workspaceId as string))
      .groupBy(['workspace_id', 'hour', 'shard'])
      .orderBy('workspace_id')
      .orderBy('hour')
      .execute();
    const steps: (FoldStep & { files: number })[] = [];
    for (const { workspace_id, hour, shard, files } of shards) {
      const last = steps.at(-1);
      if (last?.workspaceId === workspace_id && last.hour === hour && last.files + files <= filesPerStep) {
        last.shards.push(shard);
        last.files += files;
      } else steps.push({ workspaceId: workspace_id, hour, shards: [shard], files });
    }
    return steps;
  }
}

export const backlogFolder = perServer((services) => new BacklogFolder(services));

export const foldBacklog = (services: Services): Chore => ({
  name: 'fold the traffic backlog',
  every: minute,
  run: (signal) => backlogFolder(services).fold(undefined, signal),
});
