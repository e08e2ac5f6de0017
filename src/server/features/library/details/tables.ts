/** An index of the tags in `file_details`, in the order in which the workspace lists its files. */
interface FileTagRow {
  file_id: string;
  /** As `foldTag` gives it. */
  folded: string;
  tag: string;
  workspace_id: string;
  listing_id: string;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    /** `details` is JSON. A file that never had any has no row. */
    file_details: { file_id: string; details: string };
    file_tags: FileTagRow;
  }
}

export interface DetailedFile {
  id: string;
  name: string;
  workspace_id: string;
  listing_id: string;
}
