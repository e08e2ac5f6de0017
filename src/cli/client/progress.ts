import type { Progress } from '../../sdk/index.js';
import { formatSize } from './output.js';

/** `amount` is shown in place of the sizes. */
type Measure = Pick<Progress, 'sentBytes' | 'totalBytes'> & { amount?: string };

/** Runs a transfer with a progress bar, if standard error is a terminal. */
export async function withProgress<T>(work: (onProgress?: (progress: Measure) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = '{bar} {percentage}%  {amount}  {eta_formatted} left';
  const bar = new SingleBar({ format, barsize: 30, clearOnComplete: true, etaBuffer: 200 }, Presets.shades_classic);
  try {
    return await work(({ sentBytes, totalBytes, amount }) => {
      const payload = { amount: amount ?? `${formatSize(sentBytes)} of ${formatSize(totalBytes)}` };
      if (!bar.isActive) bar.start(totalBytes, sentBytes, payload);
      bar.setTotal(totalBytes);
      bar.update(sentBytes, payload);
    });
  } finally {
    bar.stop();
  }
}
