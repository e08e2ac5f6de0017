import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, LoaderCircle, type LucideIcon, RotateCw } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from './button.js';
import { messageOf } from './error-message.js';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-4 py-12 text-center">
      <span className="mb-3 grid size-11 place-items-center rounded-xl border bg-canvas text-muted">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold wrap-anywhere">{title}</p>
      {children && <div className="mt-1 text-muted wrap-anywhere">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Loading({ label = 'Loading' }: { label?: string }) {
  return (
    <div role="status" aria-label={label} className="grid animate-late place-items-center py-16 text-muted">
      <LoaderCircle className="size-5 animate-spin" />
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?(): unknown }) {
  const retry = onRetry && (
    <Button icon={RotateCw} onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={CircleAlert} title="This could not be loaded" action={retry}>
        {messageOf(error)}
      </EmptyState>
    </div>
  );
}

/** A query's loading and error states, then `children(data)`. A failed refresh keeps what is shown. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.isError ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />;
}

/** Keeps a fault, or code that cannot be fetched, from blanking the page. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    // After an upgrade the old scripts are gone, and only a reload helps.
    if (this.state.error) return <ErrorState error={this.state.error} onRetry={() => location.reload()} />;
    return this.props.children;
  }
}
