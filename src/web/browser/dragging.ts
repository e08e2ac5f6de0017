import { type DragEvent, useState } from 'react';
import { parentOf } from '../app/index.js';
import type { Entry } from '../file-actions/entries.js';
import { moveTo } from '../file-actions/move.js';

const dragType = 'application/x-holdfast-entries';

/** A drag's data cannot be read until the drop, but targets must know before. */
let dragged: Entry[] = [];

export function startDrag(event: DragEvent, entries: Entry[]): void {
  dragged = [...entries];
  event.dataTransfer.setData(dragType, 'entries');
  event.dataTransfer.effectAllowed = 'move';
}

/** Lets an element take dragged entries into a folder. */
export function useMoveTarget(folder: string | undefined) {
  const [over, setOver] = useState(false);
  const takes = (event: DragEvent) =>
    event.dataTransfer.types.includes(dragType) &&
    dragged.length > 0 &&
    dragged.every(({ key }) => key !== folder && parentOf(key) !== folder);
  if (folder === undefined) return { over: false, handlers: {} };
  const handlers = {
    onDragOver(event: DragEvent) {
      if (!takes(event)) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (!takes(event)) return;
      event.preventDefault();
      void moveTo(dragged.splice(0), folder);
    },
  };
  return { over, handlers };
}
