import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { access } from '../../dist/contract/access.js';
import { buckets } from '../../dist/contract/operations.js';
import { fields } from '../../dist/server/settings/fields.js';
import { describeSurface, surfaceProblems } from '../../scripts/release/surface.js';
import released from '../released/surface.json';

const describeThis = () => describeSurface(new URL('../../', import.meta.url));
const current = await describeThis();

test('a program written against the last release keeps working', () => {
  expect(surfaceProblems(released, current)).toEqual([]);
});

/** Overwrites properties of a loaded module's object until the test ends. */
function patch(object, changes) {
  const original = { ...object };
  Object.assign(object, changes);
  onTestFinished(() => {
    for (const name of Object.keys(changes)) delete object[name];
    Object.assign(object, original);
  });
}

const route = Object.values(buckets).find(({ method, path }) => method === 'POST' && path === '/api/assets/');
const { body, response } = route;

test.each([
  ['a moved route', route, { path: '/api/moved' }, 'POST /api/assets/ is gone'],
  ['another scope', route, { scope: 'workspace:admin' }, 'scope: was assets:write, is workspace:admin'],
  ['another cost', route, { cost: 'expensive' }, 'cost: was write, is expensive'],
  ['a higher role', route, { access: access.administer }, 'callers: member is gone'],
  ['another status', route, { status: 202 }, 'answers: 200 is gone'],
  ['a dropped request field', route, { body: body.omit({ slug: true }) }, 'body: slug is gone'],
  ['a field made required', route, { body: body.required({ slug: true }) }, 'body: slug has become required'],
  ['a new required field', route, { query: z.object({ zone: z.string() }) }, 'query: zone is new and required'],
  ['a dropped response field', route, { response: response.omit({ id: true }) }, 'response: id is gone'],
  ['an answer that may be null', route, { response: response.extend({ id: z.string().nullable() }) }, 'now be null'],
  ['an answer that may be absent', route, { response: response.partial({ id: true }) }, 'id has become optional'],
  ["a setting's lost value", fields, { signup: z.enum(['invite']).default('invite') }, "no longer takes 'open'"],
  ["a setting's new default", fields, { host: z.string().default('::') }, "no longer defaults to '127.0.0.1'"],
])('the check refuses %s', async (_what, object, changes, problem) => {
  patch(object, changes);
  expect(surfaceProblems(current, await describeThis())).toEqual([expect.stringContaining(problem)]);
});

test.each([
  ['sdk', 'exports', 'verifyWebhook'],
  ['sdk', 'types', 'ClientOptions'],
  ['sdk client.files', 'methods', 'rename'],
  ['holdfast backup', 'arguments', '--keep'],
  ['settings', 'variables', 'HOLDFAST_CLAMD'],
])('the check refuses a removal from %s %s', (subject, aspect, name) => {
  const words = current[subject][aspect].split(' ').filter((word) => word.split('?')[0] !== name);
  const changed = { ...current, [subject]: { ...current[subject], [aspect]: words.join(' ') } };
  expect(surfaceProblems(current, changed)).toEqual([`${subject}, ${aspect}: ${name} is gone`]);
});

test('the check allows additions', async () => {
  patch(buckets, { added: { ...route, path: '/api/added' } });
  patch(route, {
    body: body.extend({ added: z.object({ needed: z.string() }).optional() }),
    response: response.extend({ added: z.string() }),
  });
  patch(fields, { added: z.string().optional(), signup: z.enum(['invite', 'open', 'added']).default('invite') });
  const grown = await describeThis();
  expect(surfaceProblems(current, grown)).toEqual([]);
  expect(surfaceProblems(grown, current)).toHaveLength(6);
});
