export { type Chore, handle, Job, type JobHandler, type JobRun, PermanentJobError, PostponedJobError } from './job.js';
export { dueIn, holdsJob } from './leases.js';
export { JobQueue } from './queue.js';
export type { JobRow } from './tables.js';
export { JobWorker } from './worker.js';
