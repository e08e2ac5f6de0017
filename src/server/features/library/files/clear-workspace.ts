import { type Listener, on } from '../../../platform/hooks.js';
import { workspaceClearing, workspaceDeleted } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { hideBuckets } from '../buckets/index.js';
import { emptyBucketStep } from './delete-bucket.js';

/** A deleted workspace's links stop at once, and its buckets go one bounded step at a time. */
export const workspaceListeners = ({ clock }: Services): Listener[] => [
  on(workspaceDeleted, (tx, { workspaceId }) => hideBuckets(tx, { workspace_id: workspaceId }, clock.now())),
  on(workspaceClearing, async (tx, { workspaceId }) => {
    const bucket = await tx
      .selectFrom('buckets')
      .select('id')
      .where('workspace_id', '=', workspaceId)
      .limit(1)
      .executeTakeFirst();
    if (bucket) await emptyBucketStep(tx, bucket.id);
    return bucket !== undefined;
  }),
];
