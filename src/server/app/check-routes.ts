import type { Operation } from '../../contract/operation.js';
import * as groups from '../../contract/operations.js';
import type { Route } from '../http/route.js';

/** The reference, the SDK and the access audit all read the contract, so it and the routes must be one set. */
export function checkRoutes(routes: Route[]): void {
  const declared = Object.values(groups).flatMap((group) => Object.values<Operation>(group));
  const served = routes.map((route) => route.operation);
  const odd = [...served, ...declared].filter(
    (operation) => declared.includes(operation) !== served.includes(operation),
  );
  if (odd.length === 0) return;
  const names = odd.map(({ method, path }) => `${method} ${path}`).join(', ');
  throw new Error(`Either not served, or not listed in contract/operations.ts: ${names}`);
}
