import { hour } from '../../../platform/clock.js';
import { on } from '../../../platform/hooks.js';
import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { memberRemoved, workspaceDeleted } from '../workspaces/index.js';
import { sessionRoutes } from './own-sessions.js';
import { mailReset, mailResetJob } from './passwords.js';
import { accountRoutes } from './routes.js';
import { endSsoSessions, pruneSessions } from './sessions.js';
import { twoFactorRoutes } from './two-factor/routes.js';

export { createOperator, setupUrl } from './create-operator.js';
export { createResetLink, storePassword } from './passwords.js';
export { authenticateSession, deviceOf, endSsoSessions, startSession } from './sessions.js';
export type { UserRow } from './tables.js';
export { resetTwoFactor } from './two-factor/enrolment.js';
export { createUser, findUserByAddress, getUser, hasAccounts, toUser } from './users.js';

export const accounts = (services: Services): Feature => ({
  routes: [...accountRoutes(services), ...sessionRoutes(services), ...twoFactorRoutes(services)],
  jobs: [services.mail.handler, handle(mailResetJob, ({ email }) => mailReset(services, email))],
  listeners: [
    on(workspaceDeleted, (tx, { workspaceId }) => endSsoSessions(tx, workspaceId)),
    on(memberRemoved, (tx, { workspaceId, userId }) => endSsoSessions(tx, workspaceId, { userId })),
  ],
  chores: [{ name: 'sessions.prune', every: hour, run: (signal) => pruneSessions(services, signal) }],
});
