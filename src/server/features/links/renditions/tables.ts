/**
 * A `variant` is a picture that a visitor's own parameters asked for, and a `preset` one that the workspace defined.
 * A `still` is a page of a PDF or a frame of a video, which those are made from.
 */
export type RenditionKind = 'variant' | 'preset' | 'still' | 'sanitized-pdf' | 'video';

export interface RenditionRow {
  revision_id: string;
  /** Holds everything besides the revision that decides the bytes. */
  key: string;
  kind: RenditionKind;
  file_id: string;
  workspace_id: string;
  blob_id: string;
  /** With its parts. */
  byte_size: number;
  mime: string;
  last_used_at: number;
}

export type RenditionId = Pick<RenditionRow, 'revision_id' | 'key'>;

/** A further blob of a rendition, such as a playlist. */
export interface RenditionPartRow extends RenditionId {
  name: string;
  blob_id: string;
  mime: string;
}

/** A queued rendition that is not stored yet. */
export interface RenditionTaskRow extends RenditionId {
  /** Null until the work begins. */
  percent: number | null;
  /** Why it failed for good. */
  error: string | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    renditions: RenditionRow;
    rendition_parts: RenditionPartRow;
    rendition_tasks: RenditionTaskRow;
  }
}
