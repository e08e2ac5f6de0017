import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChangeLog, keySubject, workspaceWildcard } from '../../dist/server/features/core/link-changes/change-log.js';

const nothing = { source: 'test', workspaceId: null, bucketId: null, fileId: null, key: null };
const aboutFile = (fileId) => ({ ...nothing, workspaceId: 'w', bucketId: 'b', fileId, key: `${fileId}.txt` });

test.each([
  [aboutFile('f'), ['f', keySubject('b', 'f.txt'), workspaceWildcard('w')]],
  [{ ...nothing, workspaceId: 'w', bucketId: 'b', key: 'f.txt' }, [keySubject('b', 'f.txt'), workspaceWildcard('w')]],
  [{ ...nothing, workspaceId: 'w', bucketId: 'b' }, ['b', workspaceWildcard('w')]],
  [{ ...nothing, workspaceId: 'w' }, ['w', workspaceWildcard('w')]],
  [nothing, ['f', keySubject('b', 'f.txt'), 'b', 'w', workspaceWildcard('w'), 'other']],
])('a notice outdates only what it names: %j', (notice, outdated) => {
  const log = new ChangeLog();
  log.record(notice);
  const subjects = ['f', keySubject('b', 'f.txt'), 'b', 'w', workspaceWildcard('w'), 'other'];
  expect(subjects.filter((subject) => log.hasChanged([subject], 0))).toEqual(outdated);
  expect(log.hasChanged([], 0)).toBe(true);
  expect(log.hasChanged(subjects, 1)).toBe(false);
});

test('a log that is full never calls a changed subject unchanged', () => {
  const files = fc.array(fc.integer({ min: 0, max: 20 }).map(String), { minLength: 30, maxLength: 80 });
  const property = fc.property(files, (changed) => {
    const log = new ChangeLog(8);
    for (const file of changed) log.record(aboutFile(file));
    for (const [version, file] of changed.entries()) expect(log.hasChanged([file], version)).toBe(true);
    expect(log.hasChanged(['untouched'], changed.length - 1)).toBe(false);
  });
  fc.assert(property, { seed: 17 });
});
