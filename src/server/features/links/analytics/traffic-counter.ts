import { hour } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { DeliveryRecord } from '../delivery/index.js';
import { addToBacklog, shardOf } from './backlog.js';
import { overflowOf, sourceClassifier } from './classify-source.js';
import { deletedFiles } from './deleted-files.js';
import { observe } from './histogram.js';
import { addShare, emptyTally, type Tally } from './tally.js';
import { lockTraffic, writeFileRollups, writeWorkspaceRollups } from './write-rollups.js';

// These bound the memory that strangers can take up between two flushes.
const sourcesPerFile = 1000;
const unknownIdsKept = 1000;
/** A flush of more files than this leaves their rollups to another thread, which writes each once a minute. */
const maxWrittenDirectly = 100;
const filesPerStep = 2000;

function groupBy(tallies: Tally[], nameOf: (tally: Tally) => string | number): Tally[][] {
  const groups = new Map<string | number, Tally[]>();
  for (const tally of tallies) {
    const name = nameOf(tally);
    groups.get(name)?.push(tally) ?? groups.set(name, [tally]);
  }
  return [...groups.values()];
}

/** Each step has whole shards of one workspace and hour. */
function stepsOf(tallies: Tally[]): Tally[][] {
  const ofHours = groupBy(tallies, ({ workspaceId }) => workspaceId as string).flatMap((own) =>
    groupBy(own, ({ hour }) => hour),
  );
  return ofHours.flatMap((ofHour) => {
    const steps: Tally[][] = [[]];
    for (const shard of groupBy(ofHour, shardOf)) {
      const last = steps.at(-1) as Tally[];
      if (last.length < filesPerStep) last.push(...shard);
      else steps.push(shard);
    }
    return steps;
  });
}

async function writeStep(tx: Tx, tallies: Tally[], isDirect: boolean): Promise<void> {
  if (!(await lockTraffic(tx, tallies[0]?.workspaceId as string))) return;
  await writeWorkspaceRollups(tx, tallies);
  if (isDirect) await writeFileRollups(tx, tallies);
  else for (const shard of groupBy(tallies, shardOf)) await addToBacklog(tx, shard);
}

export class TrafficCounter {
  #open = new Map<string, Tally>();
  #closed: Tally[] = [];
  #unknownIds = 0;
  readonly #classify: ReturnType<typeof sourceClassifier>;

  constructor(private readonly services: Services) {
    const { baseUrl, portalUrl, deliveryUrl } = services.settings;
    this.#classify = sourceClassifier([baseUrl, portalUrl, deliveryUrl]);
  }

  count({ request, subject, status, bytes, rendered, milliseconds }: DeliveryRecord): void {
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
    addShare(tally, source, 1, bytes);
  }

  #tallyFor({ workspaceId, assetId }: DeliveryRecord['subject'], hour: number): Tally | undefined {
    const open = this.#open.get(assetId);
    if (open?.hour === hour) return open;
    if (open) this.#closed.push(open);
    else if (workspaceId === null && this.#unknownIds++ >= unknownIdsKept) return undefined;
    const tally = emptyTally(workspaceId, assetId, hour);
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
    const tallies = this.#closed.splice(0).filter((tally) => tally.workspaceId !== null);
    const steps = stepsOf(tallies);
    try {
      for (const step of steps.toReversed()) {
        await this.services.db.write((tx) => writeStep(tx, step, tallies.length <= maxWrittenDirectly));
        steps.pop();
      }
    } finally {
      this.#closed = this.#closed.concat(steps.flat());
    }
  }
}
