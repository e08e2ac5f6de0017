import { sql } from 'kysely';
import type { Dialect, Tx } from './types.js';

export interface RunningTotal {
  /** The table whose rows are summed. */
  of: string;
  /** Its column to sum; without one, rows are counted. */
  amount?: string;
  /** Its column that holds the `id` of the row that keeps the total. */
  by: string;
  /** The table and column of the total. */
  into: [table: string, column: string];
  /** A column there to set to null whenever the total changes. */
  clearing?: string;
}

/**
 * What a migration works with. Its SQL is common to both databases: `bigint` for sizes and instants,
 * `smallint` for flags, and `bytetext` for text, which sorts by UTF-8 bytes on both.
 * Released migrations run through these methods, so what they emit must not change.
 */
export class Schema {
  constructor(
    readonly tx: Tx,
    readonly dialect: Dialect,
  ) {}

  async run(...statements: string[]): Promise<void> {
    for (const statement of statements) await sql.raw(statement).execute(this.tx);
  }

  /** Keeps a total in step through triggers, so that cascades and bulk deletes cannot make it drift. */
  async runningTotal({ of, amount, by, into: [table, column], clearing }: RunningTotal): Promise<void> {
    const name = `${of}_${by}_${column}`;
    const clear = clearing ? `, ${clearing} = null` : '';
    const change = (sign: string, row: string) =>
      `update ${table} set ${column} = ${column} ${sign} ${amount ? `${row}.${amount}` : 1}${clear} where id = ${row}.${by};`;
    const triggers = [
      ['insert', 'insert', change('+', 'new')],
      ['delete', 'delete', change('-', 'old')],
      ['update', `update of ${amount ? `${by}, ${amount}` : by}`, `${change('+', 'new')} ${change('-', 'old')}`],
    ];
    for (const [suffix, event, body] of triggers) {
      const trigger = `create trigger ${name}_${suffix} after ${event} on ${of} for each row`;
      if (this.dialect === 'sqlite') await this.run(`${trigger} begin ${body} end`);
      else {
        await this.run(
          `create function ${name}_${suffix}() returns trigger language plpgsql as $$ begin ${body} return null; end $$`,
          `${trigger} execute function ${name}_${suffix}()`,
        );
      }
    }
  }

  /** Declares that a column (`references blobs`) names blobs. A blob lives for as long as any such column names it. */
  async namesBlobs(table: string, column: string): Promise<void> {
    await this.run(`create index ${table}_${column} on ${table} (${column}) where ${column} is not null`);
    await this.runningTotal({ of: table, by: column, into: ['blobs', 'refs'], clearing: 'keep_until' });
  }
}

export interface Migration {
  name: string;
  /** Needed for `rebuildTable`. On SQLite, no delete in such a migration cascades. */
  rebuildsTables?: boolean;
  up(schema: Schema): Promise<void>;
}
