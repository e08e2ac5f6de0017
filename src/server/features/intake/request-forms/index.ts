import { sendPublicPage } from '../../core/web/index.js';
import type { Feature, Services } from '../../feature.js';
import { publicFormRoutes } from './public-routes.js';
import { requestFormRoutes } from './routes.js';

export { traceFormFiles } from './queries.js';

export const requestForms = (services: Services): Feature => ({
  routes: [...requestFormRoutes(services), ...publicFormRoutes(services)],
  mounts: [
    {
      origin: 'base',
      prefix: '/request/',
      handle: (_request, response) => sendPublicPage(services, response, { page: 'request', title: 'Send files' }),
    },
  ],
});
