import type { Generated } from 'kysely';

interface Searchable {
  id: Generated<number>;
  workspace_id: string;
  /** See `scopeTokenOf`. */
  marks: string;
  /** The text to find, as `fold` gives it. */
  folded: string;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    /** What changed since the index was last brought up to date. Triggers fill it. */
    search_queue: { id: Generated<number>; kind: 'file' | 'event'; subject_id: string };
    search_files: Searchable & { file_id: string; bucket_id: string; folded_name: string };
    search_events: Searchable & { entry_id: string };
    /** `text` and `folded` have the same number of characters. */
    search_texts: Searchable & { revision_id: string; bucket_id: string; text: string };
  }
}
