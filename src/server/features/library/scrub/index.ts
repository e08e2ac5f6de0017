import { scrubOperations as operations } from '../../../../contract/scrub.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { scrubStore } from './pass.js';
import { inspectSuspects, recheckDamage } from './recheck.js';
import { readScrubStatus } from './status.js';

export { blobDamaged, recordFinding } from './damage.js';
export { readScrubHealth, readScrubStatus } from './status.js';

export const scrub = (services: Services): Feature => ({
  routes: [route(operations.adminGetScrub, () => readScrubStatus(services))],
  jobs: [inspectSuspects(services)],
  chores: [scrubStore(services), recheckDamage(services)],
});
