import type { Flag } from '../../../platform/db/index.js';

export interface DomainRow {
  id: string;
  workspace_id: string;
  hostname: string;
  /** The value that its TXT record must have. */
  challenge: string;
  verified_at: number | null;
  /** When a request was last sent to the host name, and whether it came back to this install. */
  checked_at: number | null;
  ready: Flag;
  edge_error: string | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    delivery_domains: DomainRow;
  }
}
