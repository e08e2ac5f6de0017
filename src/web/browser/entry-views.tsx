// biome-ignore-all lint/a11y: a virtual grid cannot be a table, and the grid takes the focus and the keys for its cells
import { Ellipsis, Globe, Link2 } from 'lucide-react';
import { type CSSProperties, type DragEvent, type MouseEvent, memo } from 'react';
import { Link } from 'react-router';
import { filePath, folderPath, Thumbnail, VisibilityBadge } from '../app/index.js';
import { type Entry, isFile } from '../file-actions/entries.js';
import { copyLink } from '../file-actions/share.js';
import { cx, FolderIcon, formatBytes, IconButton, Time } from '../ui/index.js';
import { useMoveTarget } from './dragging.js';

export const pathTo = (entry: Entry): string =>
  isFile(entry) ? filePath(entry.assetId) : folderPath(entry.bucketId, entry.key);

/** The widths that the list's header and rows share. */
export const cells = {
  check: 'grid h-full w-9 shrink-0 place-items-center',
  name: 'flex h-full min-w-0 flex-1 items-center gap-3',
  visibility: 'w-28 shrink-0 pl-2 @max-2xl:hidden',
  size: 'w-20 shrink-0 text-right @max-lg:hidden',
  date: 'w-40 shrink-0 pl-8 @max-xl:hidden',
  actions: 'flex w-18 shrink-0 justify-end pr-1 @max-lg:w-10',
};

export interface EntryEvents {
  click(index: number, event: MouseEvent): void;
  open(entry: Entry): void;
  menu(index: number, x: number, y: number): void;
  drag?(entry: Entry, event: DragEvent): void;
}

export interface EntryViewProps {
  entry: Entry;
  index: number;
  selected: boolean;
  atCursor: boolean;
  events: EntryEvents;
}

const onDemand = 'pointer-fine:opacity-0 group-hover:opacity-100 group-aria-selected:opacity-100';

function Picture({ entry, className, iconClass }: { entry: Entry; className: string; iconClass: string }) {
  if (isFile(entry))
    return (
      <Thumbnail
        assetId={entry.assetId}
        stamp={entry.lastModified}
        contentType={entry.contentType}
        thumbhash={entry.thumbhash}
        className={className}
      />
    );
  return (
    <span className={cx('grid shrink-0 place-items-center bg-accent-soft', className)}>
      <FolderIcon className={iconClass} />
    </span>
  );
}

const Tick = ({ entry, selected }: EntryViewProps) => (
  <input
    type="checkbox"
    tabIndex={-1}
    readOnly
    checked={selected}
    aria-label={`Select ${entry.name}`}
    className="size-4 cursor-pointer"
  />
);

function MenuButton({ entry, index, events }: EntryViewProps) {
  function open({ currentTarget }: MouseEvent) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    events.menu(index, left, bottom);
  }
  return (
    <IconButton
      icon={Ellipsis}
      size="sm"
      tabIndex={-1}
      aria-haspopup="menu"
      label={`Actions for ${entry.name}`}
      onClick={open}
    />
  );
}

function RowCells(props: EntryViewProps) {
  const { entry } = props;
  const file = isFile(entry) ? entry : undefined;
  return (
    <>
      <div role="gridcell" data-tick className={cells.check}>
        <Tick {...props} />
      </div>
      <div role="gridcell" className={cells.name}>
        <Picture entry={entry} className="size-7 rounded-md" iconClass="" />
        <Link
          to={pathTo(entry)}
          tabIndex={-1}
          draggable={false}
          title={entry.name}
          className="min-w-0 py-1 font-medium hover:underline pointer-coarse:flex-1"
        >
          <span className="block truncate">{entry.name}</span>
          {file && (
            <span className="block text-xs font-normal text-muted @lg:hidden">
              {formatBytes(file.size)} · {file.isPrivate ? 'Private' : 'Public'}
            </span>
          )}
        </Link>
      </div>
      <div role="gridcell" className={cells.visibility}>
        {file && <VisibilityBadge isPrivate={file.isPrivate} />}
      </div>
      <div role="gridcell" className={cx(cells.size, 'text-muted tabular-nums')}>
        {file && formatBytes(file.size)}
      </div>
      <div role="gridcell" className={cx(cells.date, 'text-muted')}>
        {file && <Time value={file.lastModified} />}
      </div>
      <div role="gridcell" className={cells.actions}>
        {file && (
          <IconButton
            icon={Link2}
            size="sm"
            tabIndex={-1}
            label={`Copy link to ${file.name}`}
            className={cx(onDemand, '@max-lg:hidden')}
            onClick={() => copyLink(file)}
          />
        )}
        <MenuButton {...props} />
      </div>
    </>
  );
}

function TileCell(props: EntryViewProps) {
  const { entry } = props;
  return (
    <div role="gridcell" className="flex size-full flex-col">
      <Link
        to={pathTo(entry)}
        tabIndex={-1}
        draggable={false}
        title={entry.name}
        className="flex min-h-0 flex-1 flex-col"
      >
        <Picture entry={entry} className="min-h-0 w-full flex-1" iconClass="size-11 stroke-1" />
        <span className="shrink-0 truncate pt-2 pr-9 pl-3 font-medium">{entry.name}</span>
      </Link>
      <span className="flex items-center gap-1.5 px-3 pb-2 text-xs text-muted">
        {isFile(entry) ? formatBytes(entry.size) : 'Folder'}
        {isFile(entry) && !entry.isPrivate && (
          <Globe role="img" aria-hidden={false} aria-label="Public" className="size-3 text-accent" />
        )}
      </span>
      <span data-tick className={cx('absolute top-0 left-0 grid size-9 place-items-center', onDemand)}>
        <Tick {...props} />
      </span>
      <span className="absolute right-1 bottom-3">
        <MenuButton {...props} />
      </span>
    </div>
  );
}

/** A row of the list, or with `tile` a tile of the grid. It is placed by four numbers, so that scrolling redraws none. */
export const EntryView = memo(function EntryView({
  tile,
  top,
  left,
  width,
  height,
  ...props
}: EntryViewProps & { tile: boolean } & Pick<CSSProperties, 'top' | 'left' | 'width' | 'height'>) {
  const { entry, index, selected, atCursor, events } = props;
  const { over, handlers } = useMoveTarget(isFile(entry) ? undefined : entry.key);
  return (
    <div
      role="row"
      id={`entry-${index}`}
      aria-rowindex={index + 2}
      aria-selected={selected}
      draggable={Boolean(events.drag)}
      {...handlers}
      onDragStart={(event) => events.drag?.(entry, event)}
      onClick={(event) => events.click(index, event)}
      onDoubleClick={({ target }) => !(target as Element).closest('a, button, [data-tick]') && events.open(entry)}
      onContextMenu={(event) => {
        event.preventDefault();
        events.menu(index, event.clientX, event.clientY);
      }}
      style={{ top, left, width, height }}
      className={cx(
        'group absolute contain-strict -outline-offset-2 outline-accent select-none aria-selected:bg-accent-soft',
        tile
          ? 'overflow-hidden rounded-xl border bg-raised hover:border-line-strong aria-selected:border-accent'
          : 'flex items-center border-b hover:bg-ink/3',
        atCursor && 'group-focus-visible/grid:outline-2',
        over && 'outline-2',
      )}
    >
      {tile ? <TileCell {...props} /> : <RowCells {...props} />}
    </div>
  );
});
