import type { Key, ReactNode } from 'react';
import { cx } from './cx.js';

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** For figures. */
  align?: 'right';
  /** Left out on a phone. */
  wideOnly?: boolean;
  /** For a column of buttons: as narrow as they are, with a header that is only read aloud. */
  actions?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  rowKey(row: Row): Key;
  /** Shown instead when there are no rows. */
  empty?: ReactNode;
}

const cellClass = <Row,>({ align, wideOnly, actions }: Column<Row>, isLastOnPhone: boolean) =>
  cx(
    'px-1.5 first:pl-3 last:pr-3 sm:px-3 sm:first:pl-4 sm:last:pr-4',
    align || actions ? 'text-right whitespace-nowrap tabular-nums' : 'text-left',
    wideOnly && 'max-md:hidden',
    isLastOnPhone && 'max-sm:pr-3',
    actions && 'w-px',
  );

export function Table<Row>({ label, rows, columns, rowKey, empty }: TableProps<Row>) {
  if (rows.length === 0 && empty) return <div className="rounded-lg border bg-surface">{empty}</div>;
  const lastOnPhone = columns.findLast(({ wideOnly }) => !wideOnly);
  return (
    <div className="relative overflow-x-auto rounded-lg border bg-surface">
      <table aria-label={label} className="w-full">
        <thead>
          <tr className="bg-canvas/60">
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                className={cx(
                  cellClass(column, column === lastOnPhone),
                  'h-9 text-xs font-medium whitespace-nowrap text-muted',
                )}
              >
                <span className={cx(column.actions && 'sr-only')}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="border-t">
              {columns.map((column) => (
                <td key={column.header} className={cx(cellClass(column, column === lastOnPhone), 'h-11 py-1.5')}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
