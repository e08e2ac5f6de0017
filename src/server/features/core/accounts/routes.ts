import { accountOperations as operations, type ServerInfo } from '../../../../contract/accounts.js';
import { type Route, route } from '../../../http/route.js';
import { version } from '../../../platform/version.js';
import type { Services } from '../../feature.js';
import { setUp } from './create-operator.js';
import { changePassword, requestReset, resetPassword } from './passwords.js';
import { register } from './register.js';
import { logIn, logOut } from './sessions.js';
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
  route(operations.setUp, ({ body }) => setUp(services, body)),
  route(operations.register, ({ body }) => register(services, body)),
  route(operations.login, ({ body }) => logIn(services, body.email, body.password)),
  route(operations.logout, async ({ caller }) => {
    await logOut(services, caller);
    return { signedOut: true };
  }),
  route(operations.getMe, ({ caller }) => describeCaller(services.db.read, caller)),
  route(operations.updateMe, ({ caller, body }) => rename(services, caller, body.name)),
  route(operations.changePassword, async ({ caller, body }) => {
    await changePassword(services, caller, body.currentPassword, body.newPassword);
    return { changed: true };
  }),
  route(operations.requestPasswordReset, async ({ body }) => {
    await requestReset(services, body.email);
    return { requested: true };
  }),
  route(operations.resetPassword, ({ body }) => resetPassword(services, body.token, body.password)),
];
