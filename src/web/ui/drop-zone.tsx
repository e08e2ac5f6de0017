import { CloudUpload } from 'lucide-react';
import { type DragEvent, type ReactNode, useRef, useState } from 'react';
import { cx } from './cx.js';

const carriesFiles = (event: DragEvent) => event.dataTransfer.types.includes('Files');

/** Spread `handlers` on any element to let it take files from the desktop. */
export function useFileDrop(onDrop: (transfer: DataTransfer) => void, enabled = true) {
  const [over, setOver] = useState(false);
  // Every child that the pointer crosses reports an enter and a leave.
  const depth = useRef(0);
  const move = (to: number) => {
    depth.current = Math.max(0, to);
    setOver(to > 0);
  };
  const handlers = {
    onDragEnter: (event: DragEvent) => carriesFiles(event) && move(depth.current + 1),
    onDragLeave: (event: DragEvent) => carriesFiles(event) && move(depth.current - 1),
    onDragOver: (event: DragEvent) => carriesFiles(event) && event.preventDefault(),
    onDrop(event: DragEvent) {
      move(0);
      if (!carriesFiles(event) || event.defaultPrevented) return;
      event.preventDefault();
      onDrop(event.dataTransfer);
    },
  };
  return { over: over && enabled, handlers: enabled ? handlers : {} };
}

interface DropZoneProps {
  label: string;
  hint?: ReactNode;
  accept?: string;
  multiple?: boolean;
  disabled?: boolean;
  /** Gets at least one file, and only one unless `multiple`. */
  onFiles(files: [File, ...File[]]): void;
}

export function DropZone({ label, hint, accept, multiple, disabled, onFiles }: DropZoneProps) {
  const take = (list: FileList | null) => {
    const [first, ...others] = list ?? [];
    if (first) onFiles(multiple ? [first, ...others] : [first]);
  };
  const { over, handlers } = useFileDrop((transfer) => take(transfer.files), !disabled);
  return (
    <label
      {...handlers}
      className={cx(
        'relative flex flex-col items-center gap-1 rounded-lg border border-dashed px-4 py-7 text-center outline-accent has-focus-visible:outline-2',
        over ? 'border-accent bg-accent-soft' : 'border-line-strong bg-canvas/60',
        disabled ? 'opacity-60' : 'cursor-pointer hover:border-accent',
      )}
    >
      <CloudUpload className="mb-1 size-6 text-accent" />
      <span className="font-medium">{label}</span>
      {hint && <span className="text-xs text-muted">{hint}</span>}
      <input
        type="file"
        className="sr-only"
        {...{ accept, multiple, disabled }}
        onChange={(event) => {
          take(event.target.files);
          // Lets the same file be chosen again.
          event.target.value = '';
        }}
      />
    </label>
  );
}
