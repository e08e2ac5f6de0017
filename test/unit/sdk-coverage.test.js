import { expect, test } from 'vitest';
import * as groups from '../../dist/contract/operations.js';
import { createClient } from '../../dist/sdk/index.js';

const routesOf = (member) => (typeof member === 'function' ? [member.route] : Object.values(member).flatMap(routesOf));

/** Pages that a browser is sent to while it signs in. A program has nothing to call there. */
const navigations = ['GET /api/platform/sso/start/{workspace_id}', 'GET /api/platform/sso/callback'];

test('every operation has a named method in src/sdk/resources', () => {
  const named = routesOf(createClient({ baseUrl: '' }));
  const routes = Object.values(groups).flatMap((group) =>
    Object.values(group).map(({ method, path }) => `${method} ${path}`),
  );
  expect(routes.filter((route) => !named.includes(route))).toEqual(navigations);
});
