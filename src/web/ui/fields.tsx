import { ChevronDown } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';
import { cx } from './cx.js';

/** Ties the control inside a `Field` to its label and hint. */
const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

/** What a `Form` has to say beside its fields, by the id of each one's control. */
export const FieldErrors = createContext<Record<string, string>>({});

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error: ownError, className, children }: FieldProps) {
  const id = useId();
  const refusal = use(FieldErrors)[id];
  const error = ownError || refusal;
  const note = error || hint;
  return (
    <div data-labelled className={cx('flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <FieldContext value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': Boolean(error) }}>
        {children}
      </FieldContext>
      {note && (
        <p
          id={`${id}-note`}
          role={refusal ? 'alert' : undefined}
          className={cx('text-xs', error ? 'text-danger' : 'text-muted')}
        >
          {note}
        </p>
      )}
    </div>
  );
}

// Phones zoom in on a field whose text is under 16 pixels.
const control =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink shadow-xs placeholder:text-muted/80 focus-visible:-outline-offset-1 disabled:bg-subtle disabled:text-muted aria-invalid:border-danger pointer-coarse:text-base';

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input {...use(FieldContext)} className={cx(control, 'h-8', className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return <textarea {...use(FieldContext)} rows={3} className={cx(control, 'py-1.5', className)} {...rest} />;
}

/** The browser's own list, with `<option>` children. */
export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return (
    <span className={cx('relative block min-w-0', className)}>
      <select {...use(FieldContext)} className={cx(control, 'h-8 appearance-none truncate pr-8')} {...rest} />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-muted" />
    </span>
  );
}

type CheckboxProps = Omit<ComponentProps<'input'>, 'type'> & { label: ReactNode; hint?: ReactNode };

export function Checkbox({ label, hint, className, ...rest }: CheckboxProps) {
  return (
    <label className={cx('flex items-start gap-2.5 touch:min-h-11 touch:items-center', className)}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 touch:mt-0" {...rest} />
      <span className="min-w-0">
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

interface SwitchProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ label, hint, checked, disabled, onChange }: SwitchProps) {
  const id = useId();
  return (
    <div className="flex items-start justify-between gap-6">
      <div className="min-w-0">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={checked}
        aria-describedby={hint ? `${id}-hint` : undefined}
        disabled={disabled}
        onClick={() => onChange(!checked)}
        className="h-5 w-9 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent"
      >
        <span
          className={cx(
            'block size-4 rounded-full bg-white shadow-sm transition-transform',
            checked && 'translate-x-4',
          )}
        />
      </button>
    </div>
  );
}
