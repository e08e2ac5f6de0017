import type { Generated } from 'kysely';
import type { Visibility } from '../../../../contract/files.js';
import type { MetadataStatus, ScanStatus } from '../../../../contract/revisions.js';
import type { Flag } from '../../../platform/db/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';

export interface FileRow {
  /** The asset id. */
  id: string;
  listing_id: string;
  workspace_id: string;
  bucket_id: string;
  /** `parent` followed by `name`. */
  key: string;
  /** With a trailing slash; empty at the root. */
  parent: string;
  name: string;
  visibility: Visibility;
  current_number: number;
  /** The last servable revision that was current before this one. */
  fallback_number: number | null;
  /** The highest number ever given out, so that none is used twice. */
  last_number: number;
  focal_x: number | null;
  focal_y: number | null;
  created_at: number;
  /** When the current revision became so. */
  updated_at: number;
  /** As `updated_at`, but at least a second later for each change, since HTTP dates count whole seconds. */
  validator_at: number;
  trashed_at: number | null;
  /** In the trash: the deleted folder that it went with. */
  trashed_folder_id: string | null;
  /** In the trash: 1 if an upload to its key brings it back. */
  is_revivable: Flag;
}

/** Copied from the current revision by triggers. */
interface ListedFacts {
  current_size: Generated<number>;
  current_mime: Generated<string>;
  current_sha256: Generated<string>;
}

export interface RevisionRow {
  id: string;
  file_id: string;
  workspace_id: string;
  number: number;
  blob_id: string;
  byte_size: number;
  sha256: string;
  md5: string;
  mime: string;
  /** The name to download it under; null for the file's own. */
  filename: string | null;
  width: number | null;
  height: number | null;
  label: string | null;
  note: string | null;
  created_by: string | null;
  scan_status: ScanStatus;
  scan_engine: string | null;
  scan_at: number | null;
  scan_details: string | null;
  metadata_status: MetadataStatus;
  metadata: string;
  /** JSON: the headers, user metadata and checksums that an S3 client stored. */
  attributes: string | null;
  created_at: number;
  /** Null until it is first current. Until then it does not exist to the public. */
  published_at: number | null;
}

export interface FolderRow {
  bucket_id: string;
  /** With a trailing slash. */
  path: string;
  parent: string;
  /** 1 if it was made on purpose, and so stays when empty. */
  is_explicit: Flag;
  /** JSON: the headers that an S3 client stored with the folder's marker. */
  attributes: string | null;
  created_at: number;
}

/** A copy of a folder, or its move to another bucket. Both go file by file. */
export interface Transfer {
  action: 'move' | 'copy';
  /** The destination. */
  bucketId: string;
  by: WorkspaceActor;
}

/** A move, copy or delete of a folder that has steps left. */
export interface FolderTaskRow {
  id: string;
  workspace_id: string;
  bucket_id: string;
  from_path: string;
  /** Null for a delete. */
  to_path: string | null;
  /** The last key that was dealt with. */
  after_key: string;
  /** Where a delete gathers what it takes. */
  trashed_folder_id: string | null;
  /** JSON: a `Transfer`, if the task is one. */
  transfer: string | null;
  created_at: number;
}

export interface TrashedFolderRow {
  id: string;
  workspace_id: string;
  bucket_id: string;
  path: string;
  trashed_at: number;
}

/** A write that has been accepted and not yet committed. It holds the write's place among those to its key. */
export interface PendingWriteRow {
  /** An upload session's own id. */
  id: string;
  bucket_id: string;
  /** It follows the file when that moves. */
  key: string;
  /** Higher for a write to the same key that was accepted later. */
  place: number;
  /** What the write asks for, unless something later has chosen. */
  visibility: Visibility | null;
  /** Once it is overtaken: the file, and the revision number that is set aside for it. */
  file_id: string | null;
  number: number | null;
  /** Null for an upload session, which outlives its request. */
  expires_at: number | null;
}

/** An entry of the log that a versioned bucket keeps for each key. */
export interface VersionRow {
  bucket_id: string;
  key: string;
  /** The text `null` for one that was written while versioning was off or suspended. */
  version_id: string;
  /** Higher for a later entry of the key. */
  rank: number;
  /** Null for a delete marker. */
  revision_id: string | null;
  /** For a marker: 1 if a plain delete made it. */
  is_revivable: Flag;
  /** What S3 gives as its `Last-Modified`. */
  modified_at: number;
  /** When it became the key's latest. */
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    files: FileRow & ListedFacts;
    revisions: RevisionRow;
    folders: FolderRow & { stamp: Generated<number> };
    folder_tasks: FolderTaskRow;
    /** Files written, moved or restored into a folder since its delete began. Triggers fill it. */
    folder_task_arrivals: { task_id: string; file_id: string };
    trashed_folders: TrashedFolderRow;
    /** The folders of a trashed one, itself included, that were made on purpose. */
    trashed_subfolders: Pick<FolderRow, 'path' | 'attributes' | 'created_at'> & { trashed_folder_id: string };
    pending_writes: PendingWriteRow;
    object_versions: VersionRow;
  }
}
