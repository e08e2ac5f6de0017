import type { InboxItem } from '../../../../contract/inbox.js';
import type { Feature, Services } from '../../feature.js';
import { reserveOnArrival } from './receive.js';
import { scanCandidates } from './scan.js';

export { approveCandidate, type Destination, requireSchedulable } from './approve.js';
export { type Candidate, getCandidate, listCandidates, nothingToReviewMessage } from './candidates.js';
export { type CandidateFile, findBucketObstacle, findTargetBucket, requireFits, sizeLimitOf } from './destination.js';
export { openCandidate } from './open.js';
export { inspectSlot, offerSlot, reserveSlot, submitCandidate, withdrawCandidate } from './receive.js';
export { maxIntakeBytes, readFilename, readTypeRules, requireAccepted, requireAtMost } from './rules.js';

/** Where a candidate came from and where it would go, which only the feature that took it in knows. */
export type Provenance = Pick<InboxItem, 'kind' | 'id' | 'source' | 'sender' | 'assetId' | 'bucketId'> & {
  slotId: string | null;
  isUnfinished?: boolean;
};

/** What replacement requests, request forms and widgets share: the life of a file that awaits a decision. */
export const candidates = (services: Services): Feature => ({
  jobs: [scanCandidates(services)],
  listeners: [reserveOnArrival(services)],
});
