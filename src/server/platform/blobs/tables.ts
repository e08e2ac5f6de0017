import type { Generated } from 'kysely';

export interface BlobTable {
  id: string;
  /** `writing` until every byte is durable; `deleting` once no row may name it again. */
  state: 'writing' | 'stored' | 'deleting';
  /** Size and hashes describe the plain bytes. */
  size: number;
  sha256: string;
  md5: string;
  /** The blob's own key, wrapped by the operator's; null if the blob is not encrypted. */
  wrapped_key: string | null;
  /** How many rows name the blob. Triggers keep it. */
  refs: Generated<number>;
  /** While nothing names the blob: when it may go. Naming it clears this. */
  keep_until: number | null;
  created_at: number;
}

/** `damaged` bytes are there but wrong; `unreadable` ones made the store itself fail, as a bad sector does. */
export type BlobProblem = 'missing' | 'damaged' | 'unreadable';

interface BlobDamageTable {
  blob_id: string;
  problem: BlobProblem;
  found_at: number;
}

declare module '../db/types.js' {
  interface Tables {
    blobs: BlobTable;
    blob_damage: BlobDamageTable;
  }
}

/** What it takes to read a blob. */
export type BlobRef = Pick<BlobTable, 'id' | 'size' | 'sha256' | 'wrapped_key'>;
export type StoredBlob = BlobRef & Pick<BlobTable, 'md5'>;
