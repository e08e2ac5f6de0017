export type Span = 'hour' | 'day';

/** The `asset_id` of the rows that sum up a whole workspace, so that a summary reads thirty rows, not all. */
export const wholeWorkspace = '';

export interface Counts {
  requests: number;
  bytes: number;
  hits: number;
  errors: number;
  missing: number;
}

export interface RollupKey {
  workspace_id: string;
  span: Span;
  asset_id: string;
  starts_at: number;
}

export interface TrafficRow extends RollupKey, Counts {
  /** An hour's histogram as JSON; empty for a day. */
  latencies: string;
  /** For a day, the highest of its hours'. */
  p95_ms: number;
}

export interface SourceRow extends RollupKey {
  /** The kind, a colon, and the name. */
  source: string;
  requests: number;
  bytes: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    traffic: TrafficRow;
    traffic_sources: SourceRow;
    /** Tallies of one shard, as JSON, that are in their workspace's rollups but not yet in their files'. */
    traffic_backlog: { id: string; workspace_id: string; hour: number; shard: string; files: number; tallies: string };
    /** The sources that have a name of their own in a workspace's day. */
    admitted_sources: { workspace_id: string; starts_at: number; source: string };
  }
}
