import { Job } from '../../../platform/jobs/index.js';

export const scanSiteJob = new Job<{ scanId: string }>('site-imports.scan', {
  attempts: 3,
  concurrency: 2,
  sharesLanes: true,
});
/** Only release 1.0 queued these. */
export const importMediaJob = new Job<{ scanId: string }>('site-imports.import');
