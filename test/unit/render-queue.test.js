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
    queue.run({ workspaceId: 'a', client: 'a', memoryBytes: size }, work).then(
      () => Object.assign(task, { state: 'done' }),
      (error) => Object.assign(task, { state: error instanceof ImageBusyError ? 'refused' : 'failed' }),
    );
    return task;
  });
  const statesAfter = async (milliseconds = 0) => {
    await vi.advanceTimersByTimeAsync(milliseconds);
    return tasks.map(({ state }) => state).join(' ');
  };
  return { queue, tasks, statesAfter };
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

test('a lull comes to all callers together when the last waiter starts, and at once if none waits', async () => {
  const { queue, tasks, statesAfter } = queueWith([1, 1, 1, 1]);
  const heard = vi.fn();
  queue.lull().then(heard);
  await statesAfter();
  tasks[0].end();
  expect(await statesAfter()).toBe('done running running waiting');
  queue.lull().then(heard);
  await statesAfter();
  expect(heard).not.toHaveBeenCalled();
  tasks[1].end();
  await statesAfter();
  expect(heard).toHaveBeenCalledTimes(2);
  queue.lull().then(heard);
  await statesAfter();
  expect(heard).toHaveBeenCalledTimes(3);
});

test('a queue that stays busy has a lull every tenth of a second', async () => {
  const { queue, statesAfter } = queueWith([1, 1, 1]);
  for (let round = 0; round < 2; round++) {
    const heard = vi.fn();
    queue.lull().then(heard);
    await statesAfter(99);
    expect(heard).not.toHaveBeenCalled();
    expect(await statesAfter(1)).toBe('running running waiting');
    expect(heard).toHaveBeenCalled();
  }
});

/** Queues a task for each name, whose letters are its workspace and client, behind one that holds the only worker. */
async function outcomeOf(names, waiting) {
  const queue = new RenderQueue({ workers: 1, memoryBytes: 100, waiting, waitMilliseconds: 1000 });
  const ran = [];
  const refused = [];
  const tasks = ['--', ...names.split(' ')].map((name) =>
    queue
      .run({ workspaceId: name[0], client: name[1], memoryBytes: 1 }, async () => ran.push(name))
      .catch(() => refused.push(name)),
  );
  await Promise.all(tasks);
  return { ran: ran.slice(1).join(' '), refused: refused.join(' ') };
}

test('workspaces take turns, and so do the clients of each', async () => {
  expect(await outcomeOf('Ax1 Ax2 Ax3 Ay1 Bz1 Bz2', 10)).toEqual({ ran: 'Ax1 Bz1 Ay1 Bz2 Ax2 Ax3', refused: '' });
});

test('a full queue drops from the client that has most in it, not from a newcomer', async () => {
  expect(await outcomeOf('Ax1 Ax2 Ax3 Ax4 Ax5 Ay1 Bz1', 4)).toEqual({ ran: 'Ax1 Bz1 Ay1 Ax2', refused: 'Ax5 Ax4 Ax3' });
});

test('many clients of one workspace cannot keep another workspace out', async () => {
  expect(await outcomeOf('Aa Ab Ac Ad Bz', 3)).toEqual({ ran: 'Ab Bz Ac', refused: 'Ad Aa' });
});
