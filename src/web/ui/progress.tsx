import { cx } from './cx.js';

const fills = { accent: 'bg-accent', warning: 'bg-warning', danger: 'bg-danger' };

/** Dashed, since a full bar would look finished wherever motion is turned off. */
const unmeasured = 'animate-pulse mask-[repeating-linear-gradient(90deg,#000_0_8px,transparent_8px_14px)]';

/** `value` runs from 0 to 1; without one, the bar only shows that work goes on. */
export function Progress({
  value,
  label,
  tone = 'accent',
}: {
  value?: number;
  label: string;
  tone?: keyof typeof fills;
}) {
  const percent = value === undefined ? undefined : Math.round(Math.min(1, Math.max(0, value || 0)) * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className="h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <div
        className={cx('h-full rounded-full transition-[width]', fills[tone], percent === undefined && unmeasured)}
        style={{ width: `${percent ?? 100}%` }}
      />
    </div>
  );
}
