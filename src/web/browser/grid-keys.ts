import type { KeyboardEvent } from 'react';
import { type Entry, isFile } from '../file-actions/entries.js';
import { askWhereToMove } from '../file-actions/move.js';
import { rename } from '../file-actions/name-dialog.js';
import { copyLink } from '../file-actions/share.js';
import { moveToTrash } from '../file-actions/trash.js';
import type { Selection } from './use-selection.js';

interface Grid {
  entries: Entry[];
  selection: Selection;
  columns: number;
  linesInView: number;
  canWrite: boolean;
  reveal(index: number): void;
  open(entry: Entry): void;
  openParent(): void;
  openMenu(index: number): void;
}

function commandFor(
  { key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent,
  grid: Grid,
): (() => unknown) | undefined {
  const { entries, selection, columns } = grid;
  const { cursor } = selection;
  const entry = entries[cursor];
  if (!entry || altKey) return undefined;
  const targets = selection.selected.length > 0 ? selection.selected : [entry];
  const trash = grid.canWrite ? () => moveToTrash(targets) : undefined;
  if (ctrlKey || metaKey) return { a: selection.selectAll, Backspace: trash }[key];
  if (key === 'ContextMenu' || (key === 'F10' && shiftKey)) return () => grid.openMenu(cursor);

  const page = columns * grid.linesInView;
  const steps: Record<string, number> = {
    ...{ ArrowDown: columns, ArrowUp: -columns, PageDown: page, PageUp: -page, Home: -cursor, End: entries.length },
    ...(columns > 1 && { ArrowRight: 1, ArrowLeft: -1 }),
  };
  const step = steps[key];
  if (step !== undefined) {
    return () => {
      const index = Math.max(0, Math.min(entries.length - 1, cursor + step));
      selection.pick(index, shiftKey ? 'range' : 'cursor');
      grid.reveal(index);
    };
  }
  const commands: Record<string, (() => unknown) | undefined> = {
    ' ': () => selection.pick(cursor, 'toggle'),
    Enter: () => grid.open(entry),
    Backspace: grid.openParent,
    Escape: selection.clear,
    '.': () => grid.openMenu(cursor),
    l: () => isFile(entry) && copyLink(entry),
    Delete: trash,
    ...(grid.canWrite && { F2: () => rename(entry), m: () => askWhereToMove(targets) }),
  };
  return commands[key];
}

export function handleGridKey(event: KeyboardEvent, grid: Grid): void {
  // The header's controls keep their own keys.
  if ((event.target as Element).closest('[role=columnheader]')) return;
  const command = commandFor(event, grid);
  if (!command) return;
  event.preventDefault();
  command();
}
