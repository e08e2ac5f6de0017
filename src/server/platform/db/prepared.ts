import type { Compilable, CompiledQuery, Insertable } from 'kysely';
import type { Reader, Tables, Tx } from './types.js';

const marker = '\0parameter:';
const placeholders = new Proxy({}, { get: (_, name) => marker + String(name) });

/** Runs a statement at once and gives its rows, or undefined if it has to wait its turn. */
type FastPath = (sql: string, parameters: unknown[]) => unknown[] | undefined;

/** For SQLite, which answers in less time than Kysely's layers of promises take to ask it. */
export const fastPaths = new WeakMap<Reader, FastPath>();

/**
 * Compiles a query once, for hot paths: building one costs several times more than running it.
 * `build` gets placeholders, so it may pass parameters on but not look at them.
 */
export function prepared<Params extends object, Row>(
  build: (db: Tx, params: Params) => Compilable<Row>,
): (db: Reader, params: Params) => Promise<Row[]> {
  const byDialect = new Map<unknown, { query: CompiledQuery<Row>; names: (keyof Params | undefined)[] }>();
  return async (db, params) => {
    const executor = db.getExecutor();
    let compiled = byDialect.get(executor.adapter.constructor);
    if (!compiled) {
      const query = build(db as Tx, placeholders as Params).compile();
      const names = query.parameters.map((value) =>
        typeof value === 'string' && value.startsWith(marker)
          ? (value.slice(marker.length) as keyof Params)
          : undefined,
      );
      compiled = { query, names };
      byDialect.set(executor.adapter.constructor, compiled);
    }
    const { query, names } = compiled;
    const parameters = names.map((name, index) => (name ? (params[name] ?? null) : query.parameters[index]));
    const rows = fastPaths.get(db)?.(query.sql, parameters) as Row[] | undefined;
    return rows ?? (await executor.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

const inserts = new Map<string, (db: Reader, row: object) => Promise<unknown>>();

/** Inserts one row through a statement that is compiled once for each set of columns. */
export async function insertRow<Table extends keyof Tables>(
  tx: Tx,
  table: Table,
  row: Insertable<Tables[Table]>,
): Promise<void> {
  const columns = Object.keys(row);
  const shape = `${table} ${columns}`;
  let insert = inserts.get(shape);
  if (!insert) {
    insert = prepared((db, params: Record<string, unknown>) =>
      db.insertInto(table).values(Object.fromEntries(columns.map((column) => [column, params[column]])) as never),
    ) as (db: Reader, row: object) => Promise<unknown>;
    inserts.set(shape, insert);
  }
  await insert(tx, row);
}
