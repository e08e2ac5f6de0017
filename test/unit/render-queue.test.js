import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ImageBusyError, RenderQueue } from '../../dist/server/platform/images/index.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Queues tasks of the given memory, each of which runs until its `end` or `fail` is called. */
function queueWith(sizes) {
  const queue = new RenderQueue({ workers: 2, memoryBytes: 100, waiting: 2, waitMilliseconds: 1000 });
  const tasks = sizes.map((size) => {
    const task = { state: 'waiting' };
    const work = () => new Promise((end, fail) => Object.assign(task, { state: 'running', end, fail }));
    queue.run(size, work).then(
      () => Object.assign(task, { state: 'done' }),
      (error) => Object.assign(task, { state: error instanceof ImageBusyError ? 'refused' : 'failed' }),
    );
    return task;
  });
  const statesAfter = async (milliseconds = 0) => {
    await vi.advanceTimersByTimeAsync(milliseconds);
    return tasks.map(({ state }) => state).join(' ');
  };
  return { tasks, statesAfter };
}

test('workers, the queue and the wait are bounded, and a failure frees its worker', async () => {
  const { tasks, statesAfter } = queueWith([1, 1, 1, 1, 1]);
  expect(await statesAfter()).toBe('running running waiting waiting refused');
  tasks[0].fail(new Error('broken'));
  expect(await statesAfter()).toBe('failed running running waiting refused');
  expect(await statesAfter(1000)).toBe('failed running running refused refused');
});

test('a task beyond the memory budget runs alone, in its turn', async () => {
  const { tasks, statesAfter } = queueWith([10, 500, 10]);
  expect(await statesAfter()).toBe('running waiting waiting');
  tasks[0].end();
  expect(await statesAfter()).toBe('done running waiting');
  tasks[1].end();
  expect(await statesAfter()).toBe('done done running');
});
