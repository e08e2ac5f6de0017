import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RunningHandlers } from '../../dist/server/app/running-handlers.js';

test('a stop waits for the handlers that outlive their connections, failed ones too', async () => {
  const handlers = new RunningHandlers();
  const finished = [];
  handlers.add(sleep(20).then(() => finished.push('counted')));
  handlers.add(sleep(40).then(() => Promise.reject(finished.push('failed'))));
  await handlers.drain();
  expect(finished).toEqual(['counted', 'failed']);
});

test('a handler that never ends does not hold the stop', async () => {
  const handlers = new RunningHandlers();
  handlers.add(new Promise(() => {}));
  await expect(handlers.drain()).resolves.toBeUndefined();
});
