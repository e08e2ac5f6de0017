import type Sqlite from 'better-sqlite3';

export type RowBuilder<Row = unknown> = (values: unknown[]) => Row;

export const columnsOf = (statement: Sqlite.Statement): string[] => statement.columns().map(({ name }) => name);

/**
 * Compiles an object literal that names a row's values. The driver takes several times longer to build rows itself,
 * and V8 turns a wide row that is filled by a loop into a hash table, which slows every later read of it.
 */
export function rowBuilder<Row>(columns: string[]): RowBuilder<Row> {
  const fields = columns.map((name, index) => `${JSON.stringify(name)}: values[${index}]`);
  return new Function('values', `return { ${fields.join(', ')} };`) as RowBuilder<Row>;
}
