import type { Clock } from '../../../platform/clock.js';
import { SourceError } from './errors.js';

/** Aborts `work` with a `SourceError` when its time is up. Calling `renew` starts the time afresh. */
export async function withTimeLimit<Result>(
  clock: Clock,
  { milliseconds, problem }: { milliseconds: number; problem: string },
  outer: AbortSignal,
  work: (signal: AbortSignal, renew: () => void) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const passOn = () => controller.abort(outer.reason);
  let since = clock.elapsed();
  const timer = setInterval(
    () => clock.elapsed() - since > milliseconds && controller.abort(new SourceError(problem)),
    250,
  );
  outer.addEventListener('abort', passOn);
  try {
    return await work(controller.signal, () => {
      since = clock.elapsed();
    });
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    clearInterval(timer);
    outer.removeEventListener('abort', passOn);
  }
}
