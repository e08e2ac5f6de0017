import { hour } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import type { Delivered } from '../delivery/index.js';
import { overflowOf, sourceClassifier } from './classify-source.js';
import { deletedFiles } from './deleted-files.js';
import { observe } from './histogram.js';
import { type Tally, writeRollups } from './write-rollups.js';

// These bound the memory that strangers can take up between two flushes.
const sourcesPerFile = 1000;
const unknownIdsKept = 1000;
const filesPerStep = 50;

export class TrafficCounter {
  #open = new Map<string, Tally>();
  #closed: Tally[] = [];
  #unknownIds = 0;
  readonly #classify: ReturnType<typeof sourceClassifier>;

  constructor(private readonly services: Services) {
    const { baseUrl, portalUrl, deliveryUrl } = services.settings;
    this.#classify = sourceClassifier([baseUrl, portalUrl, deliveryUrl]);
  }

  count({ request, subject, status, bytes, rendered, milliseconds }: Delivered): void {
    const now = this.services.clock.now();
    const tally = this.#tallyFor(subject, now - (now % hour));
    if (!tally) return;
    tally.requests++;
    tally.bytes += bytes;
    if (status >= 400) tally.errors++;
    else if (!rendered) tally.hits++;
    if (status === 404) tally.missing++;
    observe(tally.latencies, milliseconds);

    let source = this.#classify(request);
    if (tally.sources.size >= sourcesPerFile && !tally.sources.has(source)) source = overflowOf(source) ?? source;
    const share = tally.sources.get(source);
    if (!share) return void tally.sources.set(source, { requests: 1, bytes });
    share.requests++;
    share.bytes += bytes;
  }

  #tallyFor({ workspaceId, assetId }: Delivered['subject'], hour: number): Tally | undefined {
    const open = this.#open.get(assetId);
    if (open?.hour === hour) return open;
    if (open) this.#closed.push(open);
    else if (workspaceId === null && this.#unknownIds++ >= unknownIdsKept) return undefined;
    const counts = { requests: 0, bytes: 0, hits: 0, errors: 0, missing: 0 };
    const tally = { workspaceId, assetId, hour, ...counts, latencies: [], sources: new Map() };
    this.#open.set(assetId, tally);
    return tally;
  }

  /** A tally leaves memory only once it is written, so a database that is away for a while loses nothing. */
  async flush(): Promise<void> {
    const { db } = this.services;
    // While earlier tallies wait, new requests go on adding to the open ones instead of piling up behind them.
    await this.#writeClosed();
    this.#closed = this.#closed.concat([...this.#open.values()]);
    [this.#open, this.#unknownIds] = [new Map(), 0];
    const unknown = this.#closed.filter((tally) => tally.workspaceId === null);
    const traced = await deletedFiles(
      db.read,
      unknown.map((tally) => tally.assetId),
    );
    for (const tally of unknown) tally.workspaceId = traced.get(tally.assetId)?.workspace_id ?? null;
    await this.#writeClosed();
  }

  async #writeClosed(): Promise<void> {
    const groups = new Map<string, Tally[]>();
    for (const tally of this.#closed.splice(0)) {
      if (tally.workspaceId === null) continue;
      const name = `${tally.workspaceId} ${tally.hour}`;
      groups.get(name)?.push(tally) ?? groups.set(name, [tally]);
    }
    try {
      for (const group of groups.values()) {
        while (group.length > 0) {
          await this.services.db.write((tx) => writeRollups(tx, group.slice(-filesPerStep)));
          group.splice(-filesPerStep);
        }
      }
    } finally {
      this.#closed = this.#closed.concat(...groups.values());
    }
  }
}
