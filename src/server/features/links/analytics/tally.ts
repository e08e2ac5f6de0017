import type { Source } from './classify-source.js';
import type { Histogram } from './histogram.js';
import type { Counts } from './tables.js';

/** One file's requests in one hour that are not in its rollups yet. */
export interface Tally extends Counts {
  /** Null until a file that no longer exists has been traced. */
  workspaceId: string | null;
  assetId: string;
  hour: number;
  latencies: Histogram;
  sources: Map<Source, { requests: number; bytes: number }>;
}

export const emptyTally = (workspaceId: string | null, assetId: string, hour: number): Tally => ({
  workspaceId,
  assetId,
  hour,
  requests: 0,
  bytes: 0,
  hits: 0,
  errors: 0,
  missing: 0,
  latencies: [],
  sources: new Map(),
});

export function addShare({ sources }: Tally, source: Source, requests: number, bytes: number): void {
  const share = sources.get(source);
  if (!share) return void sources.set(source, { requests, bytes });
  share.requests += requests;
  share.bytes += bytes;
}

/** Everything but the sources. */
export function addCounts(sum: Tally, tally: Tally): void {
  sum.requests += tally.requests;
  sum.bytes += tally.bytes;
  sum.hits += tally.hits;
  sum.errors += tally.errors;
  sum.missing += tally.missing;
  for (let bin = 0; bin < tally.latencies.length; bin++) {
    sum.latencies[bin] = (sum.latencies[bin] ?? 0) + (tally.latencies[bin] as number);
  }
}

export function addTally(sum: Tally, tally: Tally): void {
  addCounts(sum, tally);
  for (const [source, { requests, bytes }] of tally.sources) addShare(sum, source, requests, bytes);
}
