import { formatNumber } from './format.js';

interface BarChartProps {
  label: string;
  bars: { label: string; value: number }[];
  format?(value: number): string;
}

/** The lowest round figure that holds the value and halves into a whole one. */
function ceilingFor(value: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return ([2, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10) * magnitude;
}

export function BarChart({ label, bars, format = formatNumber }: BarChartProps) {
  const ceiling = ceilingFor(Math.max(0, ...bars.map(({ value }) => value)));
  const spoken = `${label}. ${bars.map((bar) => `${bar.label}: ${format(bar.value)}`).join(', ')}`;
  const every = Math.ceil(bars.length / 4);
  return (
    <div
      role="img"
      aria-label={spoken}
      className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-2 pt-2 text-xs text-muted tabular-nums"
    >
      <div className="-my-2 flex flex-col justify-between text-right">
        {[ceiling, ceiling / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <div className="relative flex h-44 border-y before:absolute before:inset-x-0 before:top-1/2 before:border-t before:border-dashed">
        {bars.map((bar, index) => (
          <div key={bar.label} className="group relative flex min-w-0 flex-1 items-end justify-center hover:bg-ink/4">
            <div
              className="w-2/3 max-w-12 rounded-t-sm bg-accent"
              style={{ height: bar.value && `max(2px, ${(100 * bar.value) / ceiling}%)` }}
            />
            <p
              className={`pointer-events-none absolute top-1 z-10 hidden rounded-md border bg-raised px-2 py-1 whitespace-nowrap shadow-float group-hover:block ${index < bars.length / 2 ? 'left-full' : 'right-full'}`}
            >
              <span className="block font-semibold text-ink">{format(bar.value)}</span>
              {bar.label}
            </p>
          </div>
        ))}
      </div>
      <div className="col-start-2 flex">
        {bars.map((bar, index) => (
          <span key={bar.label} className="flex min-w-0 flex-1 justify-center whitespace-nowrap">
            {index % every === Math.floor((every - 1) / 2) && bar.label}
          </span>
        ))}
      </div>
    </div>
  );
}
