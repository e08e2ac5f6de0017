import contentDisposition from 'content-disposition';
import { validate, version } from 'uuid';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatTimestamp } from '../../dist/contract/time.js';
import { dispositionFor } from '../../dist/server/http/disposition.js';
import { rowBuilder } from '../../dist/server/platform/db/sqlite-rows.js';
import { newId } from '../../dist/server/platform/ids.js';
import { seededRandom } from '../support/mixed-load.js';

test('a timestamp is the ISO form with six decimals, whichever came before it', () => {
  const random = seededRandom('timestamps');
  const day = 86_400_000;
  const edges = [0, -1, day - 1, day, -day, 999, 1000, 59_999, 3_599_999];
  const spread = Array.from({ length: 2000 }, () => (random(40_000) - 5000) * day + random(day));
  for (const instant of [...edges, ...spread.flatMap((at) => [at, at + random(1000)])]) {
    expect(formatTimestamp(instant)).toBe(new Date(instant).toISOString().replace('Z', '000'));
  }
});

test('a name of printable ASCII is quoted as the library would', () => {
  for (let code = 0x20; code < 0x7f; code++) {
    const name = `a${String.fromCharCode(code)}b.pdf`;
    if (!/["%/\\]/.test(name))
      expect(dispositionFor('inline', name)).toBe(contentDisposition(name, { type: 'inline' }));
  }
  expect(dispositionFor('inline', 'a.pdf\n')).toBe('inline; filename="a.pdf_"');
});

test('ids are UUIDs that sort by creation, even after the clock has stepped back', () => {
  const ids = Array.from({ length: 1000 }, newId);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() - 60_000);
  onTestFinished(() => clock.mockRestore());
  ids.push(...Array.from({ length: 1000 }, newId));
  expect(ids.filter((id) => !validate(id) || version(id) !== 7)).toEqual([]);
  expect(ids.toSorted()).toEqual(ids);
  expect(new Set(ids.map((id) => id.slice(-10))).size).toBe(ids.length);
});

test("a column's name stays text in the code that builds its rows", () => {
  const names = ['count(*)', 'a": 1, "b', '\\', '}; throw 1; //\n'];
  expect(Object.entries(rowBuilder(names)([0, 1, 2, 3]))).toEqual(names.map((name, index) => [name, index]));
});
