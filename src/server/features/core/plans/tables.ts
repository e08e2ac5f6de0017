export interface UsageCounterRow {
  workspace_id: string;
  resource: string;
  period_start: number;
  amount: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    usage_counters: UsageCounterRow;
  }
}

/** The columns of a workspace that decide what it may use. */
export interface Subscription {
  id: string;
  plan: string;
  billing_status: string;
  /** Null for calendar months. */
  period_end: number | null;
  /** The workspace's own cap on one upload; null for the plan's. */
  upload_limit_bytes: number | null;
}
