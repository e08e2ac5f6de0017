import type { Clock } from '../../../platform/clock.js';
import { OutboundError } from '../../../platform/outbound/index.js';

/** A fault of the site. Its message is for the person who asked for the scan. */
export class SiteError extends Error {}

/** The cause of a site's fault. Any other error is thrown on. */
export function reasonOf(error: unknown): string {
  if (error instanceof SiteError || error instanceof OutboundError)
    return error.message.slice(0, 500).replaceAll('\0', '');
  throw error;
}

/** Aborts `work` with a `SiteError` when its time is up. Calling `renew` starts the time afresh. */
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
    () => clock.elapsed() - since > milliseconds && controller.abort(new SiteError(problem)),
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
