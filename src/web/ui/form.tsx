import { type ReactNode, useState } from 'react';
import { cx } from './cx.js';
import { messageOf } from './error-message.js';
import { Notice } from './notice.js';

/** The named controls of a form. */
export interface FormValues {
  /** Empty if the control is absent. */
  text(name: string): string;
  checked(name: string): boolean;
  all(name: string): string[];
}

export interface FormProps {
  /** What it throws is shown in the form, which keeps what was typed. */
  onSubmit(values: FormValues): unknown;
  /** The buttons. */
  footer(busy: boolean): ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Form({ onSubmit, footer, className, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();

  async function submit(data: FormData) {
    setBusy(true);
    setProblem(undefined);
    try {
      await onSubmit({
        text: (name) => String(data.get(name) ?? ''),
        checked: (name) => data.has(name),
        all: (name) => data.getAll(name).map(String),
      });
    } catch (error) {
      setProblem(messageOf(error));
    }
    setBusy(false);
  }

  return (
    <form
      className={cx('flex flex-col gap-4', className)}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, to the form that opened this one's dialog.
        event.stopPropagation();
        if (!busy) void submit(new FormData(event.currentTarget));
      }}
    >
      {children}
      {problem && <Notice tone="danger">{problem}</Notice>}
      {footer(busy)}
    </form>
  );
}
