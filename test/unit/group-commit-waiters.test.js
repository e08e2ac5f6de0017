import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { GroupCommitWaiters } from '../../dist/server/platform/db/group-commit-waiters.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a commit waits for the last expected writer, and then for nobody', async () => {
  const commitWaiters = new GroupCommitWaiters();
  const commit = vi.fn();
  const first = commitWaiters.expect();
  const second = commitWaiters.expect();
  commitWaiters.arrival().then(commit);
  first();
  await vi.advanceTimersByTimeAsync(1);
  expect(commit).not.toHaveBeenCalled();
  second();
  await vi.advanceTimersByTimeAsync(1);
  expect(commit).toHaveBeenCalled();
  expect(commitWaiters.arrival()).toBeUndefined();
});

test('a writer that never arrives does not hold a commit for good', async () => {
  const commitWaiters = new GroupCommitWaiters();
  const commit = vi.fn();
  commitWaiters.expect();
  commitWaiters.arrival().then(commit);
  await vi.advanceTimersByTimeAsync(10);
  expect(commit).toHaveBeenCalled();
});
