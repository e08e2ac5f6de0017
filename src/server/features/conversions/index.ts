import { handle } from '../../platform/jobs/index.js';
import { clearJobFolders } from '../../platform/sandbox/index.js';
import type { Feature, Services } from '../feature.js';
import { expireJobs } from './advance-job.js';
import { serveBundles } from './bundle.js';
import { giveUpJob, processJob } from './process-job.js';
import { convertPage } from './public-page.js';
import { convertJob, convertVideoJob } from './queue.js';
import { conversionRoutes } from './routes.js';
import { recordSaveResult } from './save-job.js';

export { unavailableReason } from './availability.js';
export { groups as conversionGroups } from './groups.js';

export const conversions = (services: Services): Feature => ({
  routes: conversionRoutes(services),
  mounts: [serveBundles(services), convertPage(services)],
  jobs: [convertJob, convertVideoJob].map((job) =>
    handle(
      job,
      ({ conversionId }, run) => processJob(services, conversionId, run),
      (tx, { conversionId }) => giveUpJob(services, tx, conversionId),
    ),
  ),
  chores: [expireJobs(services), clearJobFolders(services.settings.dataDir)],
  listeners: [recordSaveResult],
});
