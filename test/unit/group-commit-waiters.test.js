import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Latecomers } from '../../dist/server/platform/db/latecomers.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a commit waits for the last expected writer, and then for nobody', async () => {
  const [latecomers, commit] = [new Latecomers(), vi.fn()];
  const [first, second] = [latecomers.expect(), latecomers.expect()];
  latecomers.arrival().then(commit);
  first();
  await vi.advanceTimersByTimeAsync(1);
  expect(commit).not.toHaveBeenCalled();
  second();
  await vi.advanceTimersByTimeAsync(1);
  expect(commit).toHaveBeenCalled();
  expect(latecomers.arrival()).toBeUndefined();
});

test('a writer that never arrives does not hold a commit for good', async () => {
  const [latecomers, commit] = [new Latecomers(), vi.fn()];
  latecomers.expect();
  latecomers.arrival().then(commit);
  await vi.advanceTimersByTimeAsync(10);
  expect(commit).toHaveBeenCalled();
});
