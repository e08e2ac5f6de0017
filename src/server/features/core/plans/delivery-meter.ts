import { Hook } from '../../../platform/hooks.js';
import { perServer, type Services } from '../../feature.js';
import { type Period, periodOf } from './subscription.js';
import type { Subscription } from './tables.js';
import { addUsage } from './usage-counters.js';

export const deliveryResource = 'delivery_bytes';

/** Fired with a workspace's new total for the period whenever delivered bytes are written down. */
export const deliveryCounted = new Hook<{ workspace: Subscription; period: Period; usage: number }>('delivery counted');

type Counts = [workspaceId: string, bytes: number][];

/**
 * Sums delivered bytes in memory, since a write for each request would cost more than the request.
 * Workers hand theirs to the main process, which alone decides whether an allowance is spent.
 */
class DeliveryMeter {
  readonly #unwritten = new Map<string, { bytes: number }>();

  /** In a worker, the workspaces whose bytes the main process needs at once, because they have an allowance. */
  readonly #limited = new Set<string>();

  constructor(private readonly services: Services) {
    services.processes.on('delivered', (counts: Counts) => {
      for (const [workspaceId, bytes] of counts) this.add(workspaceId, bytes);
    });
  }

  noteLimited(workspaceId: string): void {
    this.#limited.add(workspaceId);
  }

  add(workspaceId: string, bytes: number): void {
    const { main } = this.services.processes;
    if (main && this.#limited.has(workspaceId))
      return void main.ask('delivered', [[workspaceId, bytes]]).catch(() => {});
    const counter = this.#unwritten.get(workspaceId);
    if (counter) counter.bytes += bytes;
    else this.#unwritten.set(workspaceId, { bytes });
  }

  /** What this node has sent that the database does not know of yet. */
  unwritten(workspaceId: string): number {
    return this.#unwritten.get(workspaceId)?.bytes ?? 0;
  }

  async flush(): Promise<void> {
    const { db, clock, hooks, processes } = this.services;
    if (processes.main) {
      const counts: Counts = [...this.#unwritten].map(([workspaceId, { bytes }]) => [workspaceId, bytes]);
      this.#unwritten.clear();
      // Even with nothing to hand over: the answer shows that all which was sent before has arrived.
      return processes.main.ask('delivered', counts);
    }
    const writes = [...this.#unwritten].map(async ([workspaceId, counter]) => {
      const { bytes } = counter;
      await db.write(async (tx) => {
        const workspace = await tx
          .selectFrom('workspaces')
          .selectAll()
          .where('id', '=', workspaceId)
          .executeTakeFirst();
        if (!workspace) return;
        const period = periodOf(workspace, clock.now());
        const key = { workspace_id: workspaceId, resource: deliveryResource, period_start: period.start };
        await hooks.fire(tx, deliveryCounted, { workspace, period, usage: await addUsage(tx, key, bytes) });
      });
      // Taken off only once written, so that a failed write loses nothing.
      counter.bytes -= bytes;
      if (counter.bytes === 0) this.#unwritten.delete(workspaceId);
    });
    const failure = (await Promise.allSettled(writes)).find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }
}

export const deliveryMeter = perServer((services) => new DeliveryMeter(services));
