import { tagOperations as operations } from '../../../../contract/details.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { listTags, tagFiles } from './tags.js';

export { changeDetails, detailsColumn, detailsOf, foldTag, parseDetails } from './details.js';
export { filterCondition, findFiltered } from './filter.js';
export { pairsOfTags, type TagPair, tagFromPair } from './s3-tags.js';

export const details = (services: Services): Feature => ({
  routes: [
    route(operations.listTags, async ({ caller, query }) => ({
      items: await listTags(services.db, caller.workspaceId, query),
    })),
    route(operations.tagFiles, async ({ caller, body }) => ({ updated: await tagFiles(services, caller, body) })),
  ],
});
