import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { cx } from './cx.js';
import { messageOf } from './error-message.js';
import { describeProblem, fieldProblemsOf, labelElementOf } from './field-problems.js';
import { FieldErrors } from './fields.js';
import { Notice } from './notice.js';

/** The named controls of a form. */
export interface FormFields {
  /** Empty if the control is absent. */
  text(name: string): string;
  checked(name: string): boolean;
  all(name: string): string[];
}

export interface FormValues extends FormFields {
  /** The part of what `read` gives that the person has changed. Sending only that keeps what others saved meanwhile. */
  changes<Values extends object>(read: (fields: FormFields) => Values): Partial<Values>;
}

export interface FormProps {
  /** What it throws is shown in the form, which keeps what was typed. */
  onSubmit(values: FormValues): unknown;
  /** The buttons. */
  footer(busy: boolean): ReactNode;
  /** What the controls' default values come from. They follow it for as long as they hold no unsaved edit. */
  saved?: unknown;
  className?: string;
  children?: ReactNode;
}

const fieldsOf = (data: FormData): FormFields => ({
  text: (name) => String(data.get(name) ?? ''),
  checked: (name) => data.has(name),
  all: (name) => data.getAll(name).map(String),
});

/** The properties of `after` that differ from those of `before`. */
export function changesBetween<Values extends object>(before: Values, after: Values): Partial<Values> {
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof Values]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<Values>;
}

interface Problems {
  /** By the id of the control that each is about. */
  fields: Record<string, string>;
  /** What belongs to no field of the form. */
  general?: string;
}

const noProblems: Problems = { fields: {} };

function problemsIn(form: HTMLFormElement, error: unknown): Problems {
  const problems = fieldProblemsOf(error);
  if (problems.length === 0) return { fields: {}, general: messageOf(error) };
  const labelOf = (path: string) => labelElementOf(form, path)?.textContent.replace(/ \(.*\)$|, in \w+$/, '');
  const fields: Problems['fields'] = {};
  const others: string[] = [];
  for (const problem of problems) {
    const id = labelElementOf(form, problem.path)?.htmlFor;
    const text = describeProblem(problem, labelOf);
    if (id) fields[id] ??= text;
    else others.push(text);
  }
  return { fields, general: others.join(' ') };
}

/** A long form may have been sent with Enter, from far above the place of its error. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Form({ onSubmit, footer, saved, className, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [problems, setProblems] = useState(noProblems);
  const form = useRef<HTMLFormElement>(null);
  const edited = useRef(false);
  /** What the controls held before the first edit that is not saved yet. */
  const unedited = useRef(new FormData());
  const focusedName = useRef('');
  const latest = JSON.stringify(saved);
  const [shown, setShown] = useState(latest);

  useLayoutEffect(() => {
    if (!form.current || edited.current || busy) return;
    unedited.current = new FormData(form.current);
    const controls = [...form.current.querySelectorAll<HTMLInputElement>('[name]')];
    if (shown === latest) {
      controls
        .find(({ name, type, checked }) => name === focusedName.current && (type !== 'radio' || checked))
        ?.focus();
      focusedName.current = '';
    } else {
      // Controls take their default values once, so they are made anew.
      focusedName.current = controls.find((control) => control === document.activeElement)?.name ?? '';
      setShown(latest);
    }
  });

  async function submit(element: HTMLFormElement) {
    const data = new FormData(element);
    setBusy(true);
    setProblems(noProblems);
    edited.current = false;
    const fields = fieldsOf(data);
    const before = fieldsOf(unedited.current);
    try {
      await onSubmit({ ...fields, changes: (read) => changesBetween(read(before), read(fields)) });
      unedited.current = data;
    } catch (error) {
      edited.current = true;
      const found = problemsIn(element, error);
      setProblems(found);
      const [first] = Object.keys(found.fields);
      if (first) document.getElementById(first)?.focus();
    }
    setBusy(false);
  }

  return (
    <form
      ref={form}
      className={cx('flex flex-col gap-4', className)}
      onChange={({ target }) => {
        edited.current = true;
        const { [target.id]: corrected, ...fields } = problems.fields;
        if (corrected) setProblems({ ...problems, fields });
      }}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, to the form that opened this one's dialog.
        event.stopPropagation();
        if (!busy) void submit(event.currentTarget);
      }}
    >
      <FieldErrors key={shown} value={problems.fields}>
        {children}
      </FieldErrors>
      {problems.general && (
        <div ref={bringIntoView} className="scroll-mb-20">
          <Notice tone="danger">{problems.general}</Notice>
        </div>
      )}
      {footer(busy)}
    </form>
  );
}
