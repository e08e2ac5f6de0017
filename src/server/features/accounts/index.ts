import type { Feature, Services } from '../feature.js';
import { accountRoutes } from './routes.js';

export { createOperator, hasAccounts } from './create-operator.js';
export { authenticateSession, startSession } from './sessions.js';
export type { UserRow } from './tables.js';

export const accounts = (services: Services): Feature => ({
  routes: accountRoutes(services),
  jobs: [services.mail.handler],
});
