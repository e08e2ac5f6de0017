import type { Generated } from 'kysely';
import type { Flag } from '../../../platform/db/index.js';

/** Rows outlive what they name, so there are no foreign keys. See `LinkChange` for what the ids mean. */
interface LinkChangeTable {
  /** The row's number on SQLite, and its transaction's id on PostgreSQL. */
  sequence: Generated<number>;
  source: string;
  workspace_id: string | null;
  bucket_id: string | null;
  file_id: string | null;
  key: string | null;
  /** Whether a shared cache in front of the server may hold an answer that is now wrong. */
  purge: Flag;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    link_changes: LinkChangeTable;
  }
}
