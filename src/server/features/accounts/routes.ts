import { accountOperations as operations } from '../../../contract/accounts.js';
import { type Route, route } from '../../http/route.js';
import type { Services } from '../feature.js';
import { logIn } from './sessions.js';

export const accountRoutes = (services: Services): Route[] => [
  route(operations.login, ({ body }) => logIn(services, body.email, body.password)),
];
