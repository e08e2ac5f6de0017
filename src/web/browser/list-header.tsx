// biome-ignore-all lint/a11y: a virtual grid cannot be a table
import { ArrowDown, ArrowUp } from 'lucide-react';
import { cells } from './entry-views.js';
import type { Sorting } from './use-folder.js';
import type { Selection } from './use-selection.js';

export const sortLabels = { name: 'Name', size: 'Size', date: 'Modified' };

/** The order that choosing a column gives: reversed if it is chosen already, else the more useful one. */
export function sortingAfter(current: Sorting, sort: Sorting['sort']): Sorting {
  if (current.sort === sort) return { sort, order: current.order === 'asc' ? 'desc' : 'asc' };
  return { sort, order: sort === 'name' ? 'asc' : 'desc' };
}

interface ListHeaderProps {
  count: number;
  selection: Selection;
  sorting: Sorting;
  onSort(sorting: Sorting): void;
}

export function ListHeader({ count, selection, sorting, onSort }: ListHeaderProps) {
  const all = selection.selected.length === count;
  const [Arrow, direction] =
    sorting.order === 'asc' ? [ArrowUp, 'ascending' as const] : [ArrowDown, 'descending' as const];
  const column = (sort: Sorting['sort']) => (
    <div role="columnheader" aria-sort={sorting.sort === sort ? direction : undefined} className={cells[sort]}>
      <button
        type="button"
        onClick={() => onSort(sortingAfter(sorting, sort))}
        className="inline-flex items-center gap-1 rounded hover:text-ink"
      >
        {sortLabels[sort]}
        {sorting.sort === sort && <Arrow className="size-3" />}
      </button>
    </div>
  );
  return (
    <div
      role="row"
      aria-rowindex={1}
      className="sticky top-0 z-10 flex h-9 items-center touch:h-11 border-b bg-surface text-xs font-medium text-muted"
    >
      <div role="columnheader" className={cells.check}>
        <input
          type="checkbox"
          aria-label="Select all"
          checked={all}
          onChange={all ? selection.clear : selection.selectAll}
          className="size-4"
        />
      </div>
      {column('name')}
      <div role="columnheader" className={cells.visibility}>
        Visibility
      </div>
      {column('size')}
      {column('date')}
      <div role="columnheader" className={cells.actions}>
        <span className="sr-only">Actions</span>
      </div>
    </div>
  );
}
