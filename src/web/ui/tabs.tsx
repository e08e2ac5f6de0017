import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

interface Choice<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: ReactNode }[];
  onChange(value: NoInfer<Value>): void;
}

/** On a phone the chosen tab may lie beyond the edge. */
function reveal(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo(tab.offsetLeft - (tab.parentElement.clientWidth - tab.clientWidth) / 2, 0);
}

/** `children` is the content of the chosen tab. */
export function Tabs<Value extends string>({
  label,
  value,
  options,
  onChange,
  children,
}: Choice<Value> & { children: ReactNode }) {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as Value)} className="min-w-0">
      <Radix.List
        aria-label={label}
        className="relative flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] [scrollbar-width:none]"
      >
        {options.map((option) => (
          <Radix.Trigger
            key={option.value}
            ref={option.value === value ? reveal : undefined}
            value={option.value}
            className="flex h-10 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {option.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} tabIndex={-1} className="pt-5 outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** A few choices side by side, such as a time range. */
export function Segmented<Value extends string>({ label, value, options, onChange }: Choice<Value>) {
  return (
    <fieldset
      aria-label={label}
      className="inline-flex w-fit max-w-full shrink-0 overflow-x-auto rounded-lg bg-subtle p-0.5"
    >
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="flex h-7 items-center justify-center gap-1.5 rounded-md px-2.5 text-xs font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-sm"
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
