import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge, observe, p95Of } from '../../dist/server/features/links/analytics/histogram.js';

test('the p95 of histograms merged from several nodes is within 10% above that of all their samples', () => {
  const samples = fc.array(fc.double({ min: 1, max: 600_000, noNaN: true }), { minLength: 1, maxLength: 200 });
  const closeToTruth = fc.property(fc.array(samples, { minLength: 1, maxLength: 4 }), (nodes) => {
    const histograms = nodes.map((durations) => {
      const histogram = [];
      for (const duration of durations) observe(histogram, duration);
      return histogram;
    });
    const all = nodes.flat().sort((a, b) => a - b);
    const ratio = p95Of(histograms.reduce(merge)) / all[Math.ceil(all.length * 0.95) - 1];
    expect(ratio).toBeGreaterThan(0.99);
    expect(ratio).toBeLessThan(1.11);
  });
  fc.assert(closeToTruth, { seed: 1 });
});
