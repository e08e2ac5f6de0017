import { on } from '../../../platform/hooks.js';
import { blobDamaged } from '../../library/scrub/index.js';

/** The next request makes the variant again. */
export const dropDamagedVariants = on(blobDamaged, async (tx, { blobId }) => {
  await tx.deleteFrom('variants').where('blob_id', '=', blobId).execute();
});
