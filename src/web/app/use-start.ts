import { useRef } from 'react';
import { ApiError } from '../../sdk/errors.js';
import { refresh } from '../lib/queries.js';

interface Start<Body, State, Result> {
  body: Body;
  send(body: Body): Promise<Result>;
  /** Reads whatever the request changes. */
  read(): Promise<State>;
  /** What the request started, if the two readings show that it arrived. */
  findStarted(now: State, before: State): Result | undefined;
}

/**
 * For a form that starts work which must not be started twice. When the answer is lost it looks for that work, and
 * looks again before it sends the same body once more.
 */
export function useStart() {
  const inDoubt = useRef(new Map<string, unknown>()).current;
  return async function start<Body, State, Result>(request: Start<Body, State, Result>): Promise<Result> {
    const { body, send, read, findStarted } = request;
    const key = JSON.stringify(body);
    const now = await read();
    const before = (inDoubt.get(key) as State | undefined) ?? now;
    const earlier = inDoubt.has(key) ? findStarted(now, before) : undefined;
    if (earlier) {
      void refresh();
      return earlier;
    }
    try {
      return await send(body);
    } catch (error) {
      // A status of 500 or more may be a proxy's, and then says nothing about what the server did.
      if (error instanceof ApiError && error.status < 500) throw error;
      inDoubt.set(key, before);
      const started = await read().then(
        (after) => findStarted(after, before),
        () => undefined,
      );
      if (!started) throw error;
      void refresh();
      return started;
    }
  };
}

/** The rows of a list that an earlier reading of it lacked. */
export const addedRows = <Row extends { id: string }>(now: Row[], before: Row[]): Row[] =>
  now.filter((row) => !before.some(({ id }) => id === row.id));
