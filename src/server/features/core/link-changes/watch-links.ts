import type { Schema } from '../../../platform/db/index.js';
import { createTriggers } from '../../../platform/db/triggers.js';

/** Whose links a row bears on. Each value names the row's column that holds the id or key. */
type Subject =
  | { file: string }
  | { bucket: string; key?: string }
  | { workspace: string }
  /** For a row that cannot be looked up once it is deleted, because it is the file or the bucket. */
  | { workspace: string; bucket: string; file?: string; key?: string }
  | 'everything';

export interface LinkWatch {
  table: string;
  on: ('insert' | 'update' | 'delete')[];
  /** An update counts only if it changes one of these. Without them every update counts. */
  columns?: string[];
  /** A further condition, on `old` and `new`. */
  when?: string;
  subject: Subject;
  /** False where no shared cache can hold an outdated answer, so that the CDN is left alone. */
  purge?: boolean;
  /** Tells apart two watches of one table that have the same event and first column. */
  name?: string;
}

/** The workspace, bucket, file and key, as the end of a `select`. */
function selectSubject(subject: Subject, row: string): string {
  if (subject === 'everything') return 'null, null, null, null';
  const { workspace, bucket, file, key } = subject as Record<string, string | undefined>;
  const column = (name: string | undefined) => (name ? `${row}.${name}` : 'null');
  if (workspace) return [workspace, bucket, file, key].map(column).join(', ');
  if (file) return `workspace_id, bucket_id, id, key from files where id = ${column(file)}`;
  return `workspace_id, id, null, ${column(key)} from buckets where id = ${column(bucket)}`;
}

/**
 * For migrations: adds triggers that raise the link-changed notice whenever such rows are written.
 * Released migrations run through this, so what it emits must not change.
 */
export async function watchLinks(schema: Schema, ...watches: LinkWatch[]): Promise<void> {
  for (const { table, on, columns, when, subject, purge = true, name } of watches) {
    for (const event of on) {
      const watched = event === 'update' ? columns : undefined;
      const differs = watched?.map((column) => `old.${column} is distinct from new.${column}`).join(' or ');
      const conditions = [differs, when].filter(Boolean).map((condition) => `(${condition})`);
      await createTriggers(schema, [
        {
          name: [table, 'links', event, name ?? watched?.[0]].filter(Boolean).join('_'),
          event: `${watched ? `update of ${watched.join(', ')}` : event} on ${table}`,
          when: conditions.join(' and '),
          body: `insert into link_changes (source, purge, workspace_id, bucket_id, file_id, key)
            select '${table}', ${Number(purge)}, ${selectSubject(subject, event === 'delete' ? 'old' : 'new')};`,
        },
      ]);
    }
  }
}
