export interface MediaFactsRow {
  file_id: string;
  /** The revision's. With it, a listing finds the row in one lookup. */
  number: number;
  /** JSON: those of the facts that are known. */
  facts: string;
  /** When the file is next to be examined; null once it has been. */
  due_at: number | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    media_facts: MediaFactsRow;
  }
}
