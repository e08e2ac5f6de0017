// biome-ignore-all lint/a11y/useSemanticElements: a virtual grid cannot be a table
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { useCan } from '../app/index.js';
import type { Entry } from '../file-actions/entries.js';
import { EntryMenuItems } from '../file-actions/entry-menu.js';
import { isFocusFree, Menu } from '../ui/index.js';
import { startDrag } from './dragging.js';
import { type EntryEvents, EntryView, pathTo } from './entry-views.js';
import { handleGridKey } from './grid-keys.js';
import type { Selection } from './use-selection.js';

const rowHeight = 44;
const headerHeight = 36;
const tileGap = 12;

/** How far each visit was scrolled, for the Back button. */
const offsets = new Map<string, number>();

function useWidth(element: HTMLElement | null): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

interface EntryGridProps {
  entries: Entry[];
  selection: Selection;
  tiles: boolean;
  header: ReactNode;
  onParent(): void;
}

/** Only what is in view is in the page, so the size of a folder costs nothing. */
export function EntryGrid({ entries, selection, tiles, header, onParent }: EntryGridProps) {
  const navigate = useNavigate();
  const visit = useLocation().key;
  const canWrite = useCan()('assets:write');
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const [menu, setMenu] = useState<{ x: number; y: number; entries: Entry[] }>();
  const width = useWidth(scroller);
  const columns = tiles ? Math.max(2, Math.floor(width / 200)) : 1;
  const tileWidth = (width - tileGap * (columns - 1)) / columns;
  const lineHeight = tiles ? Math.round(Math.max(0, tileWidth) * 0.72) + 54 + tileGap : rowHeight;
  const lines = useVirtualizer({
    count: Math.ceil(entries.length / columns),
    getScrollElement: () => scroller,
    estimateSize: () => lineHeight,
    overscan: tiles ? 1 : 6,
    paddingEnd: 80,
    scrollPaddingEnd: tiles ? 0 : headerHeight,
    initialOffset: offsets.get(visit),
    useFlushSync: false,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the virtualiser does not notice a new line height by itself
  useLayoutEffect(() => lines.measure(), [lines, lineHeight]);
  useLayoutEffect(() => {
    if (isFocusFree()) scroller?.focus({ preventScroll: true, focusVisible: false });
  }, [scroller]);

  // The handlers read the latest state through a ref and so never change, which lets rows skip renders.
  const latest = useRef({ entries, selection, navigate });
  latest.current = { entries, selection, navigate };
  const events = useMemo<EntryEvents>(
    () => ({
      open: (entry) => latest.current.navigate(pathTo(entry)),
      click(index, { target, shiftKey, ctrlKey, metaKey }) {
        const within = (selector: string) => (target as Element).closest(selector);
        if (within('a, button')) return;
        latest.current.selection.pick(
          index,
          shiftKey ? 'range' : ctrlKey || metaKey || within('[data-tick]') ? 'toggle' : 'only',
        );
      },
      menu(index, x, y) {
        const { entries, selection } = latest.current;
        selection.pick(index, 'cursor');
        setMenu({ x, y, entries: selection.around(entries[index] as Entry) });
      },
      drag: canWrite ? (entry, event) => startDrag(event, latest.current.selection.around(entry)) : undefined,
    }),
    [canWrite],
  );

  function openMenu(index: number) {
    const { left = 0, bottom = 0 } = document.getElementById(`entry-${index}`)?.getBoundingClientRect() ?? {};
    events.menu(index, left + 40, bottom);
  }
  function closeMenu() {
    setMenu(undefined);
    scroller?.focus();
  }
  const reveal = (index: number) => lines.scrollToIndex(Math.floor(index / columns));
  const linesInView = Math.max(1, Math.floor((lines.scrollRect?.height ?? 0) / lineHeight) - 1);
  const shown = lines
    .getVirtualItems()
    .flatMap(({ index: line }) =>
      entries
        .slice(line * columns, (line + 1) * columns)
        .map((entry, column) => ({ entry, line, column, index: line * columns + column })),
    );

  return (
    <>
      <div
        ref={setScroller}
        role="grid"
        tabIndex={0}
        aria-label="Files"
        aria-multiselectable
        aria-rowcount={entries.length + 1}
        aria-activedescendant={
          shown.some(({ index }) => index === selection.cursor) ? `entry-${selection.cursor}` : undefined
        }
        onScroll={({ currentTarget }) => offsets.set(visit, currentTarget.scrollTop)}
        onKeyDown={(event) =>
          handleGridKey(event, {
            entries,
            selection,
            columns,
            linesInView,
            canWrite,
            reveal,
            openMenu,
            open: events.open,
            openParent: onParent,
          })
        }
        className="group/grid @container min-h-0 flex-1 overflow-y-scroll bg-surface px-2 outline-none will-change-scroll md:px-6"
      >
        {!tiles && header}
        <div role="rowgroup" className="relative" style={{ height: lines.getTotalSize() }}>
          {shown.map(({ entry, line, column, index }) => (
            <EntryView
              key={entry.key}
              {...{ entry, index, events }}
              tile={tiles}
              selected={selection.has(entry)}
              atCursor={index === selection.cursor}
              top={line * lineHeight}
              left={column * (tileWidth + tileGap)}
              width={tiles ? tileWidth : '100%'}
              height={tiles ? lineHeight - tileGap : lineHeight}
            />
          ))}
        </div>
      </div>
      {menu && (
        <Menu
          open
          align="start"
          onOpenChange={closeMenu}
          trigger={
            <button
              type="button"
              tabIndex={-1}
              aria-label="Actions"
              className="fixed size-0 min-h-0 min-w-0"
              style={{ left: menu.x, top: menu.y }}
            />
          }
        >
          <EntryMenuItems shortcuts entries={menu.entries} />
        </Menu>
      )}
    </>
  );
}
