import { type KeyboardEvent, type PointerEvent, useState } from 'react';
import type { FocalPoint } from '../../../contract/delivery.js';
import { cropWindow } from './recipe.js';

const within = (value: number) => Math.round(Math.max(0, Math.min(1, value)) * 100) / 100;
const percent = (fraction: number) => `${Math.round(fraction * 1000) / 10}%`;
const nudges: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface FocalPickerProps {
  url: string;
  point: FocalPoint;
  /** Width over height of the crop to outline, if there is one. */
  cropRatio: number | undefined;
  onChange(point: FocalPoint): void;
}

export function FocalPicker({ url, point, cropRatio, onChange }: FocalPickerProps) {
  const [ratio, setRatio] = useState<number>();
  const kept = ratio && cropRatio ? cropWindow(ratio, cropRatio, point) : undefined;

  function aim({ currentTarget, clientX, clientY, buttons, pointerId }: PointerEvent) {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    onChange({ x: within((clientX - left) / width), y: within((clientY - top) / height) });
  }
  function nudge(event: KeyboardEvent) {
    const [across, down] = nudges[event.key] ?? [];
    if (across === undefined || down === undefined) return;
    event.preventDefault();
    onChange({ x: within(point.x + across * 0.02), y: within(point.y + down * 0.02) });
  }

  return (
    <button
      type="button"
      aria-label={`Focal point, ${percent(point.x)} across and ${percent(point.y)} down. The arrow keys move it.`}
      onPointerDown={aim}
      onPointerMove={aim}
      onKeyDown={nudge}
      className="relative cursor-crosshair! touch-none overflow-hidden -outline-offset-2"
    >
      <img
        src={url}
        alt=""
        draggable={false}
        onLoad={({ currentTarget }) => setRatio(currentTarget.naturalWidth / currentTarget.naturalHeight)}
        className="checkerboard max-h-72 max-w-full"
      />
      {kept && (
        <span
          className="absolute border border-white shadow-[0_0_0_100vmax_#0008]"
          style={Object.fromEntries(Object.entries(kept).map(([side, value]) => [side, percent(value)]))}
        />
      )}
      <span
        className="absolute size-5 -translate-1/2 rounded-full border-2 border-white bg-accent shadow-[0_0_4px_#000]"
        style={{ left: percent(point.x), top: percent(point.y) }}
      />
    </button>
  );
}
