import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Source } from './classify-source.js';
import type { Histogram } from './histogram.js';
import { addTally, type Tally } from './tally.js';
import { lockTraffic, writeFileRollups } from './write-rollups.js';

/** A tally as it is stored. Rows outlive an upgrade, so this order stays. */
type Packed = [
  assetId: string,
  requests: number,
  bytes: number,
  hits: number,
  errors: number,
  missing: number,
  latencies: Histogram,
  sources: [Source, requests: number, bytes: number][],
];

/** Some shards of one workspace's hour. */
export interface FoldStep {
  workspaceId: string;
  hour: number;
  shards: string[];
}

/** A file's tallies always land in one shard, so a fold can merge them and still take one short step at a time. */
export const shardOf = ({ assetId }: Tally): string => assetId.slice(0, 2);

function pack({ assetId, requests, bytes, hits, errors, missing, latencies, sources }: Tally): Packed {
  const shares: Packed[7] = [];
  for (const [source, share] of sources) shares.push([source, share.requests, share.bytes]);
  return [assetId, requests, bytes, hits, errors, missing, latencies, shares];
}

function unpack({ workspaceId, hour }: FoldStep, packed: Packed): Tally {
  const [assetId, requests, bytes, hits, errors, missing, latencies, shares] = packed;
  const sources = new Map(shares.map(([source, requests, bytes]) => [source, { requests, bytes }]));
  return { workspaceId, assetId, hour, requests, bytes, hits, errors, missing, latencies, sources };
}

/** Stores tallies of one workspace, hour and shard as a single row, where their rollups would take four each. */
export function addToBacklog(tx: Tx, tallies: Tally[]): Promise<void> {
  const first = tallies[0] as Tally;
  return insertRow(tx, 'traffic_backlog', {
    id: newId(),
    workspace_id: first.workspaceId as string,
    hour: first.hour,
    shard: shardOf(first),
    files: tallies.length,
    tallies: JSON.stringify(tallies.map(pack)),
  });
}

/** Moves rows of the backlog into the files' rollups. Taking and adding them is one transaction, so each counts once. */
export async function foldStep(tx: Tx, step: FoldStep): Promise<void> {
  if (!(await lockTraffic(tx, step.workspaceId))) return;
  const rows = await tx
    .deleteFrom('traffic_backlog')
    .where('workspace_id', '=', step.workspaceId)
    .where('hour', '=', step.hour)
    .where('shard', 'in', step.shards)
    .returning('tallies')
    .execute();
  const merged = new Map<string, Tally>();
  for (const packed of rows.flatMap((row): Packed[] => JSON.parse(row.tallies))) {
    const tally = unpack(step, packed);
    const earlier = merged.get(tally.assetId);
    if (earlier) addTally(earlier, tally);
    else merged.set(tally.assetId, tally);
  }
  await writeFileRollups(tx, [...merged.values()]);
}
