import type { Operation } from '../../contract/operation.js';
import * as groups from '../../contract/operations.js';
import type { Route } from '../http/route.js';

/** The reference, the SDK and the access audit all read the contract, so no route may bypass it. */
export function checkRoutes(routes: Route[]): void {
  const declared = Object.values(groups).flatMap((group) => Object.values<Operation>(group));
  const served = routes.map((route) => route.operation);
  const unlisted = served.filter((operation) => !declared.includes(operation));
  if (unlisted.length > 0) {
    throw new Error(
      `Missing from contract/operations.ts: ${unlisted.map(({ method, path }) => `${method} ${path}`).join(', ')}`,
    );
  }
}
