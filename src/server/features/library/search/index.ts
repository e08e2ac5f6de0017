import { searchOperations as operations } from '../../../../contract/search.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { indexChanges } from './index-changes.js';
import { indexPdfText, queuePdfText } from './index-pdf-text.js';
import { searchWorkspace } from './search.js';

export const search = (services: Services): Feature => ({
  routes: [
    route(operations.search, async ({ caller, query }) => ({
      query: query.q,
      scope: query.scope,
      items: await searchWorkspace(services, caller.workspaceId, query),
    })),
  ],
  jobs: [indexPdfText(services)],
  chores: [indexChanges(services)],
  listeners: [queuePdfText(services)],
});
