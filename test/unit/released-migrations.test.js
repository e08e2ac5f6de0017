import { expect, test } from 'vitest';
import { hashMigrations, migrationProblems } from '../../scripts/release/migrations.js';
import released from '../released/migrations.json';

test('released migrations are unchanged, and new ones sort after them', async () => {
  expect(migrationProblems(released, await hashMigrations(new URL('../../', import.meta.url)))).toEqual([]);
});

const core = released['0002-core'];

test.each([
  ['an edit', { '0002-core': { ...core, source: 'other' } }, /0002-core .* edited/],
  ['other SQL from a helper', { '0002-core': { ...core, postgres: 'other' } }, /0002-core .* changed the SQL/],
  ['a removal', { '0002-core': undefined }, /0002-core .* missing/],
  ['a filled gap', { '0009-late': core }, /0009-late needs a number above/],
  ['a name without a number', { late: core }, /late is not named like/],
  ['a number used twice', { '9000-one': core, '9000-two': core }, /9000-two shares its number/],
])('the check refuses %s', (_what, change, problem) => {
  expect(migrationProblems(released, { ...released, ...change })).toEqual([expect.stringMatching(problem)]);
});

test('the check allows gaps between new migrations', () => {
  expect(migrationProblems(released, { ...released, '9005-one': core, '9000-two': core })).toEqual([]);
});
