import { ArrowDownUp, FolderInput, LayoutGrid, List, Trash2, X } from 'lucide-react';
import { useCan } from '../app/index.js';
import { EntryMenuItems } from '../file-actions/entry-menu.js';
import { askWhereToMove } from '../file-actions/move.js';
import { moveToTrash } from '../file-actions/trash.js';
import { persistedStore } from '../lib/storage.js';
import { Button, formatNumber, IconButton, Input, Menu, MenuItem, MenuSeparator } from '../ui/index.js';
import { sortingAfter, sortLabels } from './list-header.js';
import type { Sorting } from './use-folder.js';
import type { Selection } from './use-selection.js';

export const view = persistedStore<'list' | 'grid'>('view', 'list');

export function SelectionBar({ selection: { selected, clear } }: { selection: Selection }) {
  const canWrite = useCan()('assets:write');
  return (
    <div className="flex h-9 flex-1 items-center gap-1.5 rounded-lg bg-accent-soft px-1">
      <IconButton icon={X} size="sm" label="Clear the selection" onClick={clear} />
      <p role="status" className="mr-auto font-medium whitespace-nowrap">
        {formatNumber(selected.length)} selected
      </p>
      {canWrite && (
        <>
          <Button size="sm" icon={FolderInput} onClick={() => askWhereToMove(selected)}>
            Move
          </Button>
          <Button size="sm" icon={Trash2} onClick={() => moveToTrash(selected)}>
            Trash
          </Button>
        </>
      )}
      <Menu label="Actions for the selection">
        <EntryMenuItems shortcuts entries={selected} />
      </Menu>
    </div>
  );
}

interface ViewBarProps {
  summary: string;
  filter: string;
  sorting: Sorting;
  onFilter(filter: string): void;
  onSort(sorting: Sorting): void;
}

export function ViewBar({ summary, filter, sorting, onFilter, onSort }: ViewBarProps) {
  const current = view.use();
  return (
    <>
      <Input
        type="search"
        aria-label="Filter this folder"
        placeholder="Filter this folder"
        value={filter}
        onChange={({ target }) => onFilter(target.value)}
        className="max-w-60"
      />
      <p className="ml-2 truncate text-xs text-muted tabular-nums max-sm:sr-only">{summary}</p>
      <span className="flex-1" />
      <Menu trigger={<IconButton icon={ArrowDownUp} label="Sort" />}>
        {(['name', 'size', 'date'] as const).map((sort) => (
          <MenuItem
            key={sort}
            checked={sorting.sort === sort}
            onSelect={() => sorting.sort !== sort && onSort(sortingAfter(sorting, sort))}
          >
            {sortLabels[sort]}
          </MenuItem>
        ))}
        <MenuSeparator />
        {(['asc', 'desc'] as const).map((order) => (
          <MenuItem key={order} checked={sorting.order === order} onSelect={() => onSort({ ...sorting, order })}>
            {order === 'asc' ? 'Ascending' : 'Descending'}
          </MenuItem>
        ))}
      </Menu>
      <IconButton icon={List} label="List" aria-pressed={current === 'list'} onClick={() => view.set('list')} />
      <IconButton
        icon={LayoutGrid}
        label="Thumbnails"
        aria-pressed={current === 'grid'}
        onClick={() => view.set('grid')}
      />
    </>
  );
}
