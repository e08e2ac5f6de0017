import { setTimeout as sleep } from 'node:timers/promises';
import { second } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { deliveryObservers } from '../../links/delivery/index.js';

export const bucketSeconds = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30];

type Handed = { byStatus: number[]; byDuration: number[]; sums: DeliveryCounts['sums'] };

/** Delivery is counted in plain numbers and handed to the library at a scrape, which keeps it off the hot path. */
export class DeliveryCounts {
  readonly byStatus = new Float64Array(600);
  /** The last is for anything slower. */
  readonly byDuration = new Float64Array(bucketSeconds.length + 1);
  readonly sums = { bytes: 0, seconds: 0, renders: 0 };

  constructor(private readonly services: Services) {
    deliveryObservers(services).push(({ status, bytes, milliseconds, rendered }) => {
      const seconds = milliseconds / 1000;
      let bucket = 0;
      while (seconds > (bucketSeconds[bucket] ?? seconds)) bucket++;
      (this.byStatus[status] as number)++;
      (this.byDuration[bucket] as number)++;
      this.sums.bytes += bytes;
      this.sums.seconds += seconds;
      if (rendered) this.sums.renders++;
    });
    services.processes.on('delivery counts', (counts: Handed) => this.#add(counts));
    services.processes.on('hand over delivery counts', () => this.handOver());
  }

  /** A worker moves its counts to the main process, where they outlive it. */
  async handOver(): Promise<void> {
    const { main } = this.services.processes;
    if (!main) return;
    const counts: Handed = { byStatus: [...this.byStatus], byDuration: [...this.byDuration], sums: { ...this.sums } };
    this.byStatus.fill(0);
    this.byDuration.fill(0);
    Object.assign(this.sums, { bytes: 0, seconds: 0, renders: 0 });
    await main.ask('delivery counts', counts);
  }

  /** Brings in the workers' counts. One that is stuck is not waited for. */
  async collect(): Promise<void> {
    const handing = this.services.processes.tellWorkers('hand over delivery counts');
    await Promise.race([handing, sleep(second, undefined, { ref: false })]);
  }

  #add({ byStatus, byDuration, sums }: Handed): void {
    for (const [status, count] of byStatus.entries()) (this.byStatus[status] as number) += count;
    for (const [bucket, count] of byDuration.entries()) (this.byDuration[bucket] as number) += count;
    for (const name of ['bytes', 'seconds', 'renders'] as const) this.sums[name] += sums[name];
  }
}
