import { twoFactorOperations as operations } from '../../../../../contract/two-factor.js';
import { type Route, route } from '../../../../http/route.js';
import type { Services } from '../../../feature.js';
import {
  describeTwoFactor,
  disableTwoFactor,
  enableTwoFactor,
  replaceRecoveryCodes,
  setUpTwoFactor,
} from './enrolment.js';

export const twoFactorRoutes = (services: Services): Route[] => [
  route(operations.getTwoFactor, ({ caller }) => describeTwoFactor(services.db.read, caller.userId)),
  route(operations.setUpTwoFactor, ({ caller, body }) => setUpTwoFactor(services, caller, body.password)),
  route(operations.enableTwoFactor, async ({ caller, body }) => ({
    recoveryCodes: await enableTwoFactor(services, caller, body.code),
  })),
  route(operations.replaceRecoveryCodes, async ({ caller, body }) => ({
    recoveryCodes: await replaceRecoveryCodes(services, caller, body),
  })),
  route(operations.disableTwoFactor, async ({ caller, body }) => {
    await disableTwoFactor(services, caller, body);
    return { disabled: true };
  }),
];
