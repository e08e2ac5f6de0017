import { accountOperations } from '../../../../contract/accounts.js';
import { isGuarded, type Operation } from '../../../../contract/operation.js';
import { ssoOperations } from '../../../../contract/sso.js';
import { twoFactorOperations } from '../../../../contract/two-factor.js';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import type { Authorize } from '../../../http/route.js';
import { minute } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { authorizeKey } from './authorize-key.js';
import { authorizeSession } from './authorize-session.js';

const { setUp, register, login, changePassword, requestPasswordReset, resetPassword } = accountOperations;
const { setUpTwoFactor, replaceRecoveryCodes, disableTwoFactor } = twoFactorOperations;

/** The routes that take a secret or begin a sign-in. They share one limit for each client, on every plan. */
const signInOperations = new Set<Operation>([
  ...[setUp, register, login, changePassword, requestPasswordReset, resetPassword],
  ...[setUpTwoFactor, replaceRecoveryCodes, disableTwoFactor],
  ...[ssoOperations.startSso, ssoOperations.linkSso],
]);
const signIns = { name: 'sign-in', limit: 10, window: minute };

export const createAuthorize =
  (services: Services): Authorize =>
  async (operation, request, response) => {
    if (signInOperations.has(operation)) {
      requireRate(await services.limiter.hit(signIns, services.clients.subjectOf(request)));
    }
    if (!isGuarded(operation)) return null;
    const key = request.headers['x-api-key']?.toString();
    const authorization = request.headers.authorization;
    if (key !== undefined && authorization !== undefined) fail(400, 'Send either X-API-Key or Authorization, not both');
    if (key !== undefined) return authorizeKey(services, operation, response, key);
    if (authorization === undefined && operation.access.kind === 'optional') return null;
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? fail(401, 'Unauthorized');
    return authorizeSession(services, operation, request, token);
  };
