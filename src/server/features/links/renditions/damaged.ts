import { on } from '../../../platform/hooks.js';
import { blobDamaged } from '../../library/scrub/index.js';
import { deleteRendition } from './store.js';

/** The next request makes the rendition again. */
export const dropDamagedRenditions = on(blobDamaged, async (tx, { blobId }) => {
  const wholes = await tx
    .selectFrom('rendition_parts')
    .select(['revision_id', 'key'])
    .where('blob_id', '=', blobId)
    .execute();
  for (const whole of wholes) await deleteRendition(tx, whole);
  await tx.deleteFrom('renditions').where('blob_id', '=', blobId).execute();
});
