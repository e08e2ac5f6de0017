import { useMemo, useRef, useState } from 'react';
import type { Entry } from '../file-actions/entries.js';

export type Selection = ReturnType<typeof useSelection>;

/** What is selected and where the keyboard is. Both are kept by key, so that they survive a refresh. */
export function useSelection(entries: Entry[], hasAllEntries: boolean) {
  const [chosen, setKeys] = useState<ReadonlySet<string> | 'all'>(new Set());
  const keys = useMemo(() => (chosen === 'all' ? new Set(entries.map(({ key }) => key)) : chosen), [chosen, entries]);
  // "All" takes in the pages that are still arriving, but not the files that are added after that.
  if (chosen === 'all' && hasAllEntries) setKeys(keys);
  const [cursorAt, setCursorAt] = useState<{ key?: string; index: number }>({ index: 0 });
  const anchor = useRef<string>(undefined);
  const selected = useMemo(() => (keys.size === 0 ? [] : entries.filter(({ key }) => keys.has(key))), [entries, keys]);
  // What has left the list must not come back selected.
  if (selected.length < keys.size) setKeys(new Set(selected.map(({ key }) => key)));
  const cursor = useMemo(() => {
    const found = cursorAt.key === undefined ? -1 : entries.findIndex(({ key }) => key === cursorAt.key);
    return found >= 0 ? found : Math.min(cursorAt.index, entries.length - 1);
  }, [entries, cursorAt]);

  function pick(index: number, how: 'only' | 'toggle' | 'range' | 'cursor'): void {
    const key = entries[index]?.key;
    if (key === undefined) return;
    setCursorAt({ key, index });
    if (how === 'range') {
      anchor.current ??= entries[cursor]?.key;
      const from = Math.max(
        0,
        entries.findIndex((entry) => entry.key === anchor.current),
      );
      setKeys(new Set(entries.slice(Math.min(from, index), Math.max(from, index) + 1).map((entry) => entry.key)));
      return;
    }
    anchor.current = key;
    if (how === 'cursor') return;
    const next = new Set(how === 'toggle' ? keys : []);
    if (!next.delete(key)) next.add(key);
    setKeys(next);
  }

  return {
    selected,
    cursor,
    pick,
    has: (entry: Entry) => keys.has(entry.key),
    /** What an action on an entry applies to: the selection, if the entry is part of it. */
    around: (entry: Entry) => (keys.has(entry.key) ? selected : [entry]),
    selectAll: () => setKeys('all'),
    clear: () => setKeys(new Set()),
  };
}
