export interface JobRow {
  id: string;
  type: string;
  workspace_id: string | null;
  /** Jobs in one lane run one at a time on a node. */
  lane: string | null;
  payload: string;
  status: 'queued' | 'running' | 'done' | 'failed';
  priority: number;
  attempts: number;
  /** When a queued job is due, or when a running one's lease ends and another worker may take it. */
  run_at: number;
  /** What the clock said when `run_at` was set. If that is in the future, the clock has stepped back since. */
  timed_at: number;
  /** New at each claim, so that a run which has lost the job can tell. */
  lease: string | null;
  error: string | null;
  created_at: number;
  finished_at: number | null;
}

declare module '../db/types.js' {
  interface Tables {
    jobs: JobRow;
  }
}
