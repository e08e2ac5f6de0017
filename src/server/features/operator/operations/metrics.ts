import type { Registry } from 'prom-client';
import { parseTimestamp } from '../../../../contract/time.js';
import { apiResponseCounts } from '../../../http/api.js';
import { total } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { readScrubHealth } from '../../library/scrub/index.js';
import { s3RequestCounts } from '../../s3/index.js';
import { readBackupStatus } from '../backups/index.js';
import { bucketSeconds, DeliveryCounts } from './delivery-counts.js';

export class Metrics {
  readonly deliveries: DeliveryCounts;
  #process: Registry | undefined;

  constructor(private readonly services: Services) {
    this.deliveries = new DeliveryCounts(services);
  }

  async scrape(): Promise<{ type: string; text: string }> {
    const { Counter, Gauge, Registry, collectDefaultMetrics } = await import('prom-client');
    if (!this.#process) {
      this.#process = new Registry();
      collectDefaultMetrics({ register: this.#process });
    }
    const registers = [new Registry()];
    const named = (name: string, help: string, ...labelNames: string[]) => ({
      name: `holdfast_${name}`,
      help,
      labelNames,
      registers,
    });

    await this.deliveries.collect();
    new Gauge(named('delivery_workers', 'Worker processes that serve links.')).set(
      this.services.processes.workers.size,
    );
    const deliveries = new Counter(named('delivery_requests_total', 'Requests for file links.', 'status'));
    for (const [status, count] of this.deliveries.byStatus.entries()) if (count > 0) deliveries.inc({ status }, count);
    new Counter(named('delivery_bytes_total', 'Bytes of files sent through links.')).inc(this.deliveries.sums.bytes);
    new Counter(named('delivery_renders_total', 'Variants made.')).inc(this.deliveries.sums.renders);
    const answers = new Counter(named('api_requests_total', 'Requests to the API.', 'method', 'route', 'status'));
    for (const [labels, count] of apiResponseCounts) answers.labels(...labels.split(' ')).inc(count);
    const s3 = new Counter(named('s3_requests_total', 'Requests to S3. A success has no error.', 'operation', 'error'));
    for (const [labels, count] of s3RequestCounts(this.services)) s3.labels(...labels.split(' ')).inc(count);

    const { jobs, stored, free } = await this.#readState();
    const backlog = new Gauge(named('jobs', 'Background jobs of the whole install.', 'type', 'status'));
    for (const { count, ...labels } of jobs) backlog.set(labels, count);
    new Gauge(named('stored_bytes', 'The size of all revisions of the whole install.')).set(stored);
    if (Number.isFinite(free)) new Gauge(named('store_free_bytes', 'Free space in the blob store.')).set(free);
    const { pass, damagedCount, isOverdue } = await readScrubHealth(this.services);
    new Gauge(named('damaged_blobs', 'Blobs that are known to be missing or damaged.')).set(damagedCount);
    new Gauge(named('scrub_checked_bytes', 'Bytes that the current pass has read.')).set(pass.checked_bytes);
    new Gauge(named('scrub_overdue', '1 if the current pass is more than a day late.')).set(Number(isOverdue));
    const completedAt = (pass.completed_at ?? 0) / 1000;
    new Gauge(named('scrub_completed_timestamp_seconds', 'When the last pass ended; 0 if none has.')).set(completedAt);
    const { lastGood, lastFailure } = await readBackupStatus(this.services);
    const backedUpAt = lastGood ? parseTimestamp(lastGood.takenAt) / 1000 : 0;
    new Gauge(named('backup_timestamp_seconds', 'When the last good backup was taken; 0 if none was.')).set(backedUpAt);
    new Gauge(named('backup_failed', '1 if the last scheduled backup failed.')).set(lastFailure ? 1 : 0);

    const all = Registry.merge([this.#process, ...registers]);
    return { type: all.contentType, text: (await all.metrics()) + this.#durations() };
  }

  async #readState() {
    const { db, blobs } = this.services;
    const jobs = await db.report(
      db.read
        .selectFrom('jobs')
        .select((eb) => ['type', 'status', eb.fn.countAll<number>().as('count')])
        .where('status', '!=', 'done')
        .groupBy(['type', 'status']),
    );
    const { stored } = await db.read
      .selectFrom('workspaces')
      .select(total('used_bytes').as('stored'))
      .executeTakeFirstOrThrow();
    return { jobs, stored, free: await blobs.store.freeBytes() };
  }

  /** The library's histogram takes single observations only. */
  #durations(): string {
    const name = 'holdfast_delivery_duration_seconds';
    let count = 0;
    const buckets = [...bucketSeconds, '+Inf'].map((bound, index) => {
      count += this.deliveries.byDuration[index] as number;
      return `${name}_bucket{le="${bound}"} ${count}`;
    });
    const head = [`# HELP ${name} Time to the last byte.`, `# TYPE ${name} histogram`];
    return ['', ...head, ...buckets, `${name}_sum ${this.deliveries.sums.seconds}`, `${name}_count ${count}`, ''].join(
      '\n',
    );
  }
}
