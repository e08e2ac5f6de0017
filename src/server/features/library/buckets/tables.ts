import type { Generated } from 'kysely';
import type { Flag } from '../../../platform/db/index.js';

/** Null if it was never on. While `Starting`, the files are being given their first versions. */
export type Versioning = 'Starting' | 'Enabled' | 'Suspended' | null;

export interface BucketRow {
  id: string;
  workspace_id: string;
  name: string;
  slug: string | null;
  is_private: Flag;
  settings: string | null;
  versioning: Versioning;
  /** Unique within a workspace, because it is the listing's cursor. */
  created_at: number;
  /** Set while its files are being removed. */
  deleted_at: number | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    buckets: BucketRow & { root_stamp: Generated<number> };
  }
}
