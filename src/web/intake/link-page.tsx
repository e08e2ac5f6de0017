import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '../../sdk/index.js';
import { CardPage, Loaded } from '../ui/index.js';

/** The page behind a secret link, or why the link no longer opens it. */
export function LinkPage<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  const { error } = query;
  if (error instanceof ApiError && error.status === 410) {
    return <CardPage title={error.message} description="If you still have files to send, ask for a new link." />;
  }
  if (error instanceof ApiError && error.status === 404) {
    return (
      <CardPage
        title="This link does not work"
        description="Check that it was copied whole. It may also have been replaced by a newer one."
      />
    );
  }
  return <Loaded query={query}>{children}</Loaded>;
}

/** What the workspace wrote for the sender. */
export const Message = ({ text }: { text: string | null }) =>
  text && <p className="rounded-lg bg-subtle px-3 py-2.5 whitespace-pre-wrap wrap-anywhere">{text}</p>;
