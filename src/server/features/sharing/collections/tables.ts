import type { AccessMode } from '../../../../contract/collections.js';
import type { Flag } from '../../../platform/db/index.js';

export interface CollectionRow {
  id: string;
  workspace_id: string;
  slug: string;
  name: string;
  description: string | null;
  access_mode: AccessMode;
  /** Kept in other modes too, where it has no effect. */
  password_hash: string | null;
  expires_at: number | null;
  noindex: Flag;
  brand_name: string | null;
  brand_logo_url: string | null;
  brand_url: string | null;
  primary_color: string | null;
  accent_color: string | null;
  remove_service_branding: Flag;
  view_count: number;
  download_count: number;
  created_at: number;
  updated_at: number;
}

interface ItemRow {
  id: string;
  collection_id: string;
  file_id: string;
  /** Removals leave gaps. */
  sort_key: number;
  /** Null to follow the current revision. */
  pinned_number: number | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    collections: CollectionRow;
    collection_items: ItemRow;
    collection_days: { collection_id: string; day: string; views: number; downloads: number };
  }
}
