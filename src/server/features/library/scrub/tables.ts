/** One row: the pass that is under way. */
export interface ScrubRow {
  id: 1;
  started_at: number;
  /** The id of the last blob that this pass has read. */
  position: string;
  checked_blobs: number;
  checked_bytes: number;
  /** When the pass before this one ended. */
  completed_at: number | null;
  /** When the operator was last told of damage. */
  notified_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    scrub: ScrubRow;
  }
}
