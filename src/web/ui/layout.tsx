import { type ReactNode, useEffect } from 'react';
import { cx } from './cx.js';
import { Logo } from './logo.js';

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title) document.title = `${title} · Holdfast`;
  }, [title]);
}

/** The column that a screen's content stands in. */
export function Page({ narrow, children }: { narrow?: boolean; children: ReactNode }) {
  return (
    <div
      className={cx('mx-auto flex w-full flex-col gap-5 p-4 pb-20 md:px-8 md:pt-7', narrow ? 'max-w-3xl' : 'max-w-6xl')}
    >
      {children}
    </div>
  );
}

interface HeadingProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

/** Also names the browser's tab. */
export function PageHeader({ title, description, actions }: HeadingProps) {
  useTitle(title);
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-64">
        <h1 className="text-xl/8 font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {description && <div className="text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** A titled part of a screen or of a settings page. */
export function Section({ title, description, actions, children }: HeadingProps & { children?: ReactNode }) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-3">
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-40 self-center">
          <h2 className="font-semibold">{title}</h2>
          {description && <div className="mt-0.5 text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Card({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={cx('min-w-0 rounded-lg border bg-surface p-4', className)}>{children}</div>;
}

export function Stat({ label, value, hint }: { label: string; value: ReactNode; hint?: ReactNode }) {
  return (
    <Card>
      <p className="text-xs font-medium text-muted">{label}</p>
      <p className="mt-1 text-2xl font-semibold tracking-tight tabular-nums">{value}</p>
      {hint && <p className="mt-0.5 text-xs text-muted">{hint}</p>}
    </Card>
  );
}

/** Names and values. An entry without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-2">
      {Object.entries(facts).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

interface CardPageProps extends Omit<HeadingProps, 'actions'> {
  wide?: boolean;
  footer?: ReactNode;
  children?: ReactNode;
}

/** A whole page that holds one card, for signing in and for public pages. */
export function CardPage({ title, description, wide, footer, children }: CardPageProps) {
  return (
    <main
      className={cx(
        'mx-auto flex min-h-dvh w-full flex-col items-center gap-6 px-4 py-8 sm:pt-[12vh]',
        wide ? 'max-w-2xl' : 'max-w-md',
      )}
    >
      <Logo />
      <div className="flex w-full flex-col gap-5 rounded-xl border bg-surface p-5 shadow-xs sm:p-8">
        <div className="wrap-anywhere">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {description && <div className="mt-1.5 text-muted">{description}</div>}
        </div>
        {children}
      </div>
      {footer && <div className="text-center text-muted">{footer}</div>}
    </main>
  );
}
