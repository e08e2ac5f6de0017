import type { Flag } from '../../platform/db/index.js';
import type { Algorithm, ChecksumType } from './payload/checksums.js';

export interface AppKeyRow {
  id: string;
  workspace_id: string;
  /** Null for a key that the operator made for the workspace. */
  user_id: string | null;
  bucket_id: string | null;
  name: string;
  access_key_id: string;
  /** Encrypted, not hashed: checking a signature takes the secret itself. */
  sealed_secret: string;
  is_read_only: Flag;
  is_from_settings: Flag;
  created_at: number;
  last_used_at: number | null;
  revoked_at: number | null;
}

export interface UploadRow {
  id: string;
  bucket_id: string;
  user_id: string;
  key: string;
  /** JSON: the `ObjectWrite` that completing it makes. */
  attributes: string;
  checksum_algorithm: Algorithm | null;
  checksum_type: ChecksumType | null;
  /** JSON, once it is complete: what a repeated request to complete it is told. */
  outcome: string | null;
  created_at: number;
  expires_at: number;
}

export interface PartRow {
  upload_id: string;
  number: number;
  workspace_id: string;
  blob_id: string;
  /** Triggers add it to the workspace's reserved bytes. */
  byte_size: number;
  checksum_algorithm: Algorithm | null;
  checksum: string | null;
  created_at: number;
}

/** The parts that a revision was joined from. */
export interface PartListRow {
  revision_id: string;
  /** JSON: a `JoinedPart` for each. */
  parts: string;
}

export type JoinedPart = Pick<PartRow, 'number' | 'checksum_algorithm' | 'checksum'> & { size: number };

/** The ACL `public-read` on one write. */
export interface PublicObjectRow {
  bucket_id: string;
  key: string;
  version_id: string;
  /** Null for an empty folder marker. */
  revision_id: string | null;
}

/** What deleting a file with one credential would mean, if nothing has changed by then. */
export interface RenameRow {
  file_id: string;
  key_id: string;
  bucket_id: string;
  /** The file was copied to a new key, or over another file; or it was moved aside, as an editor does to save. */
  kind: 'copy' | 'overwrite' | 'save';
  source_state: string;
  target_key: string;
  /** Null until a save has written its key. */
  target_state: string | null;
  expires_at: number;
}

declare module '../../platform/db/types.js' {
  interface Tables {
    s3_bucket_configs: { bucket_id: string; config: string };
    s3_public_objects: PublicObjectRow;
    s3_renames: RenameRow;
    s3_keys: AppKeyRow;
    s3_uploads: UploadRow;
    s3_parts: PartRow;
    s3_part_lists: PartListRow;
  }
}
