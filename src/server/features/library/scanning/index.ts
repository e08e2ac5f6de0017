import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { scanJob, scanNewRevisions, scanRevision } from './scan-revision.js';

export const scanning = (services: Services): Feature => ({
  listeners: [scanNewRevisions(services)],
  jobs: [handle(scanJob, ({ revisionId }, { signal }) => scanRevision(services, revisionId, signal))],
});
