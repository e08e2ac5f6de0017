import { hour } from '../../../platform/clock.js';
import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { mailReset, mailResetJob } from './passwords.js';
import { accountRoutes } from './routes.js';
import { pruneSessions } from './sessions.js';

export { createOperator, setupUrl } from './create-operator.js';
export { createResetLink, storePassword } from './passwords.js';
export { authenticateSession, startSession } from './sessions.js';
export type { UserRow } from './tables.js';
export { createUser, findUserByAddress, getUser, hasAccounts, toUser } from './users.js';

export const accounts = (services: Services): Feature => ({
  routes: accountRoutes(services),
  jobs: [services.mail.handler, handle(mailResetJob, ({ email }) => mailReset(services, email))],
  chores: [{ name: 'sessions.prune', every: hour, run: (signal) => pruneSessions(services, signal) }],
});
