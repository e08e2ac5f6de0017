import { Job } from '../../../platform/jobs/index.js';

export const scanSiteJob = new Job<{ scanId: string }>('site-imports.scan', {
  attempts: 3,
  concurrency: 2,
  sharesLanes: true,
});
export const importMediaJob = new Job<{ scanId: string }>('site-imports.import', { concurrency: 2, sharesLanes: true });
