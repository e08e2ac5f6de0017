import type { Flag } from '../../../platform/db/index.js';

/** One switch of a file's current revision. Its rollback becomes a row of its own once it has been made. */
export interface ScheduleRow {
  id: string;
  workspace_id: string;
  file_id: string;
  /** The revision to make current. */
  number: number;
  publish_at: number;
  rollback_number: number | null;
  rollback_at: number | null;
  /** 1 if its rollback is to be skipped once someone else has published. */
  rolls_back_if_unchanged: Flag;
  /** For such a rollback: the file's `validator_at`, which every publication raises, that it must still find. */
  expected_validator: number | null;
  /** `processing` is due, and waits for the revision's scan. */
  status: 'queued' | 'processing' | 'done' | 'skipped' | 'failed' | 'cancelled';
  /** When to look at it next. Null once it has ended. */
  check_at: number | null;
  user_id: string | null;
  key_id: string | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    schedules: ScheduleRow;
  }
}
