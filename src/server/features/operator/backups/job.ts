import { minute } from '../../../platform/clock.js';
import { Job } from '../../../platform/jobs/index.js';

export const backupJob = new Job<null>('backups.run', { attempts: 3, concurrency: 1, backoff: () => 5 * minute });
