import type { BlobRef, ByteSource, StoredBlob } from '../../../platform/blobs/index.js';
import type { Reader } from '../../../platform/db/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { RenditionId, RenditionKind } from './tables.js';

/** A workspace's stored bytes. */
export interface StoredFile {
  workspace_id: string;
  mime: string;
  blob_id: string;
  size: number;
  sha256: string;
  wrapped_key: string | null;
}

/** The revision that a rendition is made from. */
export interface Original extends StoredFile {
  revision_id: string;
  file_id: string;
}

export const blobOf = ({ blob_id, size, wrapped_key, sha256 }: StoredFile): BlobRef => ({
  id: blob_id,
  size,
  wrapped_key,
  sha256,
});

export interface Output {
  blob: StoredBlob;
  mime: string;
}

/** A rendition's main blob, and any others by name. */
export interface Product extends Output {
  parts?: Record<string, Output>;
}

/** Stores bytes for the rendition, encrypted if the original is. They are removed again unless the whole succeeds. */
export type Stage = (bytes: ByteSource, size: number) => Promise<StoredBlob>;

/** How to make one rendition of one revision. */
export interface Recipe {
  kind: RenditionKind;
  /** Must hold everything besides the revision that decides the bytes. */
  key: string;
  /**
   * Refuses one more rendition, or names those that must go for it. It is asked before the work, and again under
   * the workspace's lock.
   */
  makeRoom?: ((db: Reader, workspace: WorkspaceRow) => Promise<RenditionId[]>) | undefined;
  produce(stage: Stage): Promise<Product>;
}
