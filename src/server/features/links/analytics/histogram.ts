/**
 * Counts by bin, each bin 10% wider than the one before. Unlike percentiles, histograms add up,
 * so flushes and nodes merge without error. Stored rollups depend on these two constants.
 */
export type Histogram = number[];

const firstBound = 0.1;
const growth = 1.1;
const binsPerLog = 1 / Math.log(growth);

export function observe(histogram: Histogram, milliseconds: number): void {
  const bin = milliseconds <= firstBound ? 0 : Math.ceil(Math.log(milliseconds / firstBound) * binsPerLog);
  while (histogram.length <= bin) histogram.push(0);
  (histogram[bin] as number)++;
}

export const merge = (a: Histogram, b: Histogram): Histogram =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, bin) => (a[bin] ?? 0) + (b[bin] ?? 0));

/** The upper bound of the bin that holds the 95th percentile: at most 10% above the true value. */
export function p95Of(histogram: Histogram): number {
  let left = Math.ceil(histogram.reduce((sum, count) => sum + count, 0) * 0.95);
  if (left === 0) return 0;
  const bin = histogram.findIndex((count) => {
    left -= count;
    return left <= 0;
  });
  return Number((firstBound * growth ** bin).toFixed(2));
}
