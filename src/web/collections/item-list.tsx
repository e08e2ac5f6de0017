import { ArrowDown, ArrowUp, GripVertical, Images, Pin, X } from 'lucide-react';
import { type DragEvent, useEffect, useRef, useState } from 'react';
import { Link } from 'react-router';
import type { CollectionItem } from '../../contract/collections.js';
import { filePath, mutate, Thumbnail, useAction, useCan } from '../app/index.js';
import { Badge, cx, EmptyState, formatBytes, IconButton } from '../ui/index.js';
import { PinDialog } from './pin-dialog.js';
import { useOrder } from './use-order.js';

const hiddenReasons = { not_clean: 'Hidden: not scanned clean', unpublished: 'Hidden until published' };

/** A long list asks only for the thumbnails that come into view. */
function ThumbnailInView({ item }: { item: CollectionItem }) {
  const box = useRef<HTMLSpanElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((one) => one.isIntersecting) && setSeen(true));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return (
    <span ref={box} className="size-10 shrink-0 rounded bg-subtle">
      {seen && item.hiddenReason !== 'not_clean' && (
        <Thumbnail assetId={item.assetId} v={item.version} contentType={item.mime} className="size-10 rounded" />
      )}
    </span>
  );
}

function Summary({ item }: { item: CollectionItem }) {
  return (
    <div className="min-w-0 flex-1">
      <Link to={filePath(item.assetId)} draggable={false} className="block truncate font-medium hover:underline">
        {item.name}
      </Link>
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        {formatBytes(item.byteSize)}
        {item.pinned && <Badge tone="accent">Pinned to v{item.version}</Badge>}
        {item.hiddenReason && <Badge tone="warning">{hiddenReasons[item.hiddenReason]}</Badge>}
      </p>
    </div>
  );
}

export function ItemList({ collectionId, items: saved }: { collectionId: string; items: CollectionItem[] }) {
  const canWrite = useCan()('assets:write');
  const { items, move, announcement } = useOrder(collectionId, saved);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const [pinning, setPinning] = useState<CollectionItem>();
  const removing = useAction(({ id }: CollectionItem) =>
    mutate('DELETE /api/collections/{collection_id}/items/{item_id}', {
      params: { collection_id: collectionId, item_id: id },
    }),
  );

  const dragging = (index: number) => ({
    draggable: true,
    onDragStart({ dataTransfer }: DragEvent) {
      dataTransfer.effectAllowed = 'move';
      dataTransfer.setData('application/x-collection-item', String(index));
      setDrag({ from: index, to: index });
    },
    onDragOver(event: DragEvent) {
      if (!drag) return;
      event.preventDefault();
      if (drag.to !== index) setDrag({ ...drag, to: index });
    },
    onDrop: () => drag && move(drag.from, index),
    onDragEnd: () => setDrag(undefined),
  });

  function dragLook(index: number) {
    if (drag?.from === index) return 'opacity-40';
    if (drag?.to !== index) return undefined;
    return drag.from < index ? 'shadow-[inset_0_-2px_var(--color-accent)]' : 'shadow-[inset_0_2px_var(--color-accent)]';
  }

  // At either end a button is dimmed but not disabled, which would drop the keyboard's focus.
  const stepper = (index: number, by: number) => ({
    'aria-disabled': !items[index + by],
    className: 'aria-disabled:opacity-30',
    onClick: () => move(index, index + by),
  });

  if (items.length === 0) {
    return (
      <EmptyState icon={Images} title="No files yet">
        Add some here, or choose “Add to a collection” on any file.
      </EmptyState>
    );
  }
  return (
    <>
      <ol aria-label="Files of the collection" className="divide-y rounded-lg border bg-surface">
        {items.map((item, index) => (
          <li
            key={item.id}
            {...(canWrite && dragging(index))}
            className={cx('flex items-center gap-3 p-2', dragLook(index))}
          >
            {canWrite && <GripVertical className="cursor-grab text-muted max-sm:hidden" />}
            <ThumbnailInView item={item} />
            <Summary item={item} />
            {canWrite && (
              <div className="flex">
                <IconButton icon={ArrowUp} label={`Move ${item.name} up`} {...stepper(index, -1)} />
                <IconButton icon={ArrowDown} label={`Move ${item.name} down`} {...stepper(index, 1)} />
                <IconButton icon={Pin} label={`Pin ${item.name}`} onClick={() => setPinning(item)} />
                <IconButton icon={X} label={`Remove ${item.name}`} onClick={() => removing.run(item)} />
              </div>
            )}
          </li>
        ))}
      </ol>
      <p role="status" className="sr-only">
        {announcement}
      </p>
      {pinning && <PinDialog collectionId={collectionId} item={pinning} onClose={() => setPinning(undefined)} />}
    </>
  );
}
