import { setMaxListeners } from 'node:events';

/** Aborts `work` soon after `isWanted` turns false, as when any node cancels it. That counts as its end. */
export async function whileTrue(
  isWanted: () => Promise<boolean>,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort();
  const look = async () => (await isWanted()) || abort();
  const timer = setInterval(() => look().catch(() => {}), 500);
  setMaxListeners(0, controller.signal);
  outer.addEventListener('abort', abort);
  try {
    await work(controller.signal);
  } catch (error) {
    if (outer.aborted || !controller.signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    outer.removeEventListener('abort', abort);
    abort();
  }
}
