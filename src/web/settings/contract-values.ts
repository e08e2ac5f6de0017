// Importing these as values would bring in Zod, whose probe for eval breaks the CSP. The types keep them equal.
import type * as plans from '../../contract/plans.js';
import type * as sso from '../../contract/sso.js';

export const unlimited: typeof plans.unlimited = 1e15;
export const ssoCallbackPath: typeof sso.ssoCallbackPath = '/api/platform/sso/callback';
