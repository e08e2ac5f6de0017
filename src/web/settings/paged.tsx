import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button, ErrorState, Loading } from '../ui/index.js';

interface PagedProps<Item> {
  queryKey: unknown[];
  read(cursor: string | undefined): Promise<{ items: Item[]; nextCursor?: string | null }>;
  children(items: Item[]): ReactNode;
}

/** A list that grows by a page at a time, with its loading and error states. */
export function Paged<Item>({ queryKey, read, children }: PagedProps<Item>) {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
  });
  if (!query.data) return query.isError ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />;
  return (
    <div className="flex flex-col gap-3">
      {children(query.data.pages.flatMap(({ items }) => items))}
      {query.isFetchNextPageError && <ErrorState error={query.error} />}
      {query.hasNextPage && (
        <Button className="self-center" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show more
        </Button>
      )}
    </div>
  );
}

/** For a route that is paged by `before`, the last id of a full page. */
export const withCursor = <Item extends { id: string }>({ items }: { items: Item[] }, limit: number) => ({
  items,
  nextCursor: items[limit - 1]?.id,
});
