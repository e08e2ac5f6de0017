import { accountOperations as operations, type ServerInfo } from '../../../../contract/accounts.js';
import { type Route, route } from '../../../http/route.js';
import { version } from '../../../platform/version.js';
import type { Services } from '../../feature.js';
import { confirmEmail, requestConfirmation } from './confirm-email.js';
import { setUp } from './create-operator.js';
import { logIn } from './log-in.js';
import { changePassword, requestReset, resetPassword } from './passwords.js';
import { register } from './register.js';
import { deviceOf, logOut } from './sessions.js';
import { describeCaller, hasAccounts, rename } from './users.js';

const describeServer = async ({ settings, db, mail }: Services): Promise<ServerInfo> => ({
  version,
  baseUrl: settings.baseUrl,
  portalUrl: settings.portalUrl,
  deliveryUrl: settings.deliveryUrl,
  s3Url: settings.s3Url,
  setupPending: !(await hasAccounts(db.read)),
  signup: settings.signup,
  mail: mail.enabled,
  scanning: settings.clamd !== undefined,
  encryption: settings.encryptionKey.length > 0,
});

export const accountRoutes = (services: Services): Route[] => [
  route(operations.getServerInfo, () => describeServer(services)),
  route(operations.setUp, ({ body, request }) => setUp(services, body, deviceOf(services, request))),
  route(operations.register, ({ body, request }) => register(services, body, deviceOf(services, request))),
  route(operations.login, ({ body, request }) => logIn(services, body, deviceOf(services, request))),
  route(operations.logout, async ({ caller }) => {
    await logOut(services, caller);
    return { signedOut: true };
  }),
  route(operations.getMe, ({ caller }) => describeCaller(services, services.db.read, caller)),
  route(operations.updateMe, ({ caller, body }) => rename(services, caller, body.name)),
  route(operations.changePassword, async ({ caller, body }) => {
    await changePassword(services, caller, body.currentPassword, body.newPassword);
    return { changed: true };
  }),
  route(operations.requestPasswordReset, async ({ body }) => {
    await requestReset(services, body.email);
    return { requested: true };
  }),
  route(operations.resetPassword, ({ body, request }) => resetPassword(services, body, deviceOf(services, request))),
  route(operations.requestEmailConfirmation, async ({ caller }) => {
    await requestConfirmation(services, caller);
    return { requested: true };
  }),
  route(operations.confirmEmail, async ({ caller, body }) => {
    await confirmEmail(services, caller, body.token);
    return { confirmed: true };
  }),
];
