import { ChevronLeft, ChevronRight, Download, X } from 'lucide-react';
import { type TouchEvent, useEffect, useRef } from 'react';
import { Button, Dialog, formatBytes, IconButton } from '../ui/index.js';
import { Preview } from './preview.js';
import { type ShownFile, useDownload } from './visit.js';

const swipeDistance = 60;

interface LightboxProps {
  items: ShownFile[];
  item: ShownFile;
  onShow(id: string | undefined): void;
}

export function Lightbox({ items, item, onShow }: LightboxProps) {
  const saving = useDownload();
  const index = items.indexOf(item);
  const step = (by: number) => onShow(items.at((index + by) % items.length)?.id);
  const close = () => onShow(undefined);

  useEffect(() => {
    function onKey({ key, target, altKey, metaKey }: KeyboardEvent) {
      // A player seeks with these keys, and the browser goes back.
      if (target instanceof HTMLMediaElement || altKey || metaKey) return;
      if (key === 'ArrowLeft' || key === 'ArrowRight') step(key === 'ArrowLeft' ? -1 : 1);
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });

  const swipeFrom = useRef<number>(undefined);
  const swiping = item.mime.startsWith('image/') && {
    onTouchStart({ touches }: TouchEvent) {
      const isPinching = touches.length > 1 || (visualViewport?.scale ?? 1) > 1;
      swipeFrom.current = isPinching ? undefined : touches[0]?.clientX;
    },
    onTouchEnd({ changedTouches }: TouchEvent) {
      const distance = (swipeFrom.current ?? Number.NaN) - (changedTouches[0]?.clientX ?? 0);
      if (Math.abs(distance) > swipeDistance) step(Math.sign(distance));
    },
  };

  return (
    <Dialog bare size="xl" title={item.name} onClose={close}>
      <div className="flex h-14 items-center gap-2 pr-2 pl-4">
        <div className="min-w-0 flex-1" aria-live="polite">
          <p className="truncate font-semibold">{item.name}</p>
          <p className="text-xs text-muted">
            {formatBytes(item.byteSize)}
            {item.width !== null && ` · ${item.width} × ${item.height}`}
          </p>
        </div>
        <IconButton icon={X} size="lg" label="Close" onClick={close} />
      </div>
      <div className="px-2" {...swiping}>
        <Preview key={item.id} item={item} className="h-[calc(100dvh-9.5rem)] sm:h-[68dvh]" />
      </div>
      <div className="flex h-14 items-center gap-1 px-2">
        <IconButton icon={ChevronLeft} size="lg" label="Previous" onClick={() => step(-1)} />
        <span className="text-muted tabular-nums">
          {index + 1} of {items.length}
        </span>
        <IconButton icon={ChevronRight} size="lg" label="Next" onClick={() => step(1)} />
        <Button icon={Download} size="lg" className="ml-auto" busy={saving.busy} onClick={() => saving.run(item)}>
          Download
        </Button>
      </div>
    </Dialog>
  );
}
