import { sleep } from './retry.js';
import type { CallOptions } from './routes.js';

export type WaitOptions<State> = CallOptions & { onProgress?(state: State): void };

/** Reads the state of work on the server, less and less often, until it has ended. */
export async function pollUntil<State>(
  read: (call: CallOptions) => Promise<State>,
  hasEnded: (state: State) => boolean,
  { onProgress, ...call }: WaitOptions<State> = {},
): Promise<State> {
  for (let pause = 250; ; pause = Math.min(pause * 1.5, 3000)) {
    const state = await read(call);
    onProgress?.(state);
    if (hasEnded(state)) return state;
    await sleep(pause, call.signal);
  }
}
