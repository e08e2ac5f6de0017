import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FolderFlushes } from '../../dist/server/platform/blobs/folder-flushes.js';

function heldFlushes() {
  const begun = [];
  const flushes = new FolderFlushes(
    (folder) => new Promise((resolve, reject) => begun.push({ folder, resolve, reject })),
  );
  return { begun, flushes };
}

test('those who ask during a flush wait for the next one, and share it', async () => {
  const { begun, flushes } = heldFlushes();
  const served = [];
  for (const name of ['first', 'second', 'third']) flushes.flush('aa').then(() => served.push(name));
  flushes.flush('bb');
  expect(begun.map(({ folder }) => folder)).toEqual(['aa', 'bb']);

  begun[0].resolve();
  await setImmediate();
  expect(served).toEqual(['first']);
  begun[2].resolve();
  await setImmediate();
  expect(served).toEqual(['first', 'second', 'third']);

  flushes.flush('aa');
  expect(begun.map(({ folder }) => folder)).toEqual(['aa', 'bb', 'aa', 'aa']);
});

test('a failed flush fails those who relied on it, and no others', async () => {
  const { begun, flushes } = heldFlushes();
  const first = flushes.flush('aa');
  const second = flushes.flush('aa');
  begun[0].reject(new Error('I/O error'));
  await expect(first).rejects.toThrow('I/O error');
  await setImmediate();
  begun[1].resolve();
  await expect(second).resolves.toBeUndefined();
});
