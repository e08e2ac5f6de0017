import { sendPublicPage } from '../../core/web/index.js';
import type { Feature, Services } from '../../feature.js';
import { replacementRequestRoutes } from './routes.js';

export { traceReplacements } from './queries.js';

export const replacementRequests = (services: Services): Feature => ({
  routes: replacementRequestRoutes(services),
  mounts: [
    {
      origin: 'base',
      prefix: '/replace/',
      handle: (_request, response) =>
        sendPublicPage(services, response, { page: 'replace', title: 'Send a new version' }),
    },
  ],
});
