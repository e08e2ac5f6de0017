import { QueryClient, type UseQueryOptions, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { NetworkError } from '../../sdk/errors.js';
import type { Client, RequestOptions, Result, Route } from '../../sdk/index.js';
import type { IsOptional } from '../../sdk/routes.js';
import { toast, toastError } from '../ui/toast.js';

// The SDK does the retrying, and a server on the same network answers even when the browser thinks itself offline.
export const queryClient = new QueryClient({ defaultOptions: { queries: { retry: false, networkMode: 'always' } } });

/** Reads again whatever is on screen. */
export const refresh = (): Promise<void> => queryClient.invalidateQueries();

type ReadRoute = Extract<Route, `GET ${string}`>;
type Tuning<R extends Route> = Pick<
  UseQueryOptions<Result<R>>,
  'enabled' | 'refetchInterval' | 'staleTime' | 'gcTime' | 'placeholderData'
>;
type ReadArguments<R extends Route> =
  IsOptional<RequestOptions<R>> extends true
    ? [options?: RequestOptions<R>, tuning?: Tuning<R>]
    : [options: RequestOptions<R>, tuning?: Tuning<R>];

/** Only the answer may have been lost, so the screen is read again and nobody is told simply to repeat the change. */
function doubtOutcome(error: unknown): never {
  if (!(error instanceof NetworkError)) throw error;
  void refresh();
  const advice =
    'No answer came from the server. Check your connection, and whether this was done, before you try again';
  throw new Error(advice, { cause: error });
}

/** `useApi` and `mutate` for one client. */
export function bindQueries(client: Client) {
  const request = client.request as (route: Route, options?: object) => Promise<never>;

  function useApi<R extends ReadRoute>(route: R, ...[options, tuning]: ReadArguments<R>): UseQueryResult<Result<R>> {
    return useQuery<Result<R>>({ queryKey: [route, options ?? {}], queryFn: () => request(route, options), ...tuning });
  }

  const mutate = (async (route: Route, options?: object) => {
    const result = await request(route, options).catch(doubtOutcome);
    // Waiting a moment lets a dialog close on the new state; a slow read does not hold it open.
    await Promise.race([refresh(), new Promise((resolve) => setTimeout(resolve, 400))]);
    return result;
  }) as Client['request'];

  return { useApi, mutate };
}

/** For a button: `busy` while the work runs, then a toast with `done` or with the error. */
export function useAction<Input extends unknown[]>(work: (...input: Input) => unknown, done?: string) {
  const [running, setRunning] = useState(0);
  async function run(...input: Input): Promise<void> {
    setRunning((count) => count + 1);
    try {
      await work(...input);
      if (done) toast(done);
    } catch (error) {
      toastError(error);
    }
    setRunning((count) => count - 1);
  }
  return { run, busy: running > 0 };
}
