import { minute } from '../../../platform/clock.js';
import { total } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { perServer, type Services } from '../../feature.js';
import { deleteRendition } from './store.js';
import type { RenditionId, RenditionRow } from './tables.js';

/** A rendition's last use is written down no more often than this. */
const useResolution = 10 * minute;
const step = 1000;

const unwrittenUses = perServer(() => new Map<string, RenditionId>());

export function noteUse(services: Services, rendition: RenditionId & Pick<RenditionRow, 'last_used_at'>): void {
  if (services.clock.now() - rendition.last_used_at < useResolution) return;
  unwrittenUses(services).set(`${rendition.revision_id} ${rendition.key}`, rendition);
}

export async function flushUses(services: Services): Promise<void> {
  const uses = [...unwrittenUses(services).values()];
  unwrittenUses(services).clear();
  const use = { last_used_at: services.clock.now() };
  // One transaction each: holding several rows could deadlock with the deletion of a file.
  await Promise.all(
    uses.map(({ revision_id, key }) =>
      services.db.write((tx) =>
        tx.updateTable('renditions').set(use).where('revision_id', '=', revision_id).where('key', '=', key).execute(),
      ),
    ),
  );
}

/** Removes the least recently used renditions until all fit the operator's disk budget. */
export const evictRenditions = ({ db, settings }: Services): Chore => ({
  name: 'keep renditions within their budget',
  every: minute,
  async run(signal) {
    while (!signal.aborted) {
      // Listed before the sum is taken, so that two nodes at work choose the same ones instead of twice as many.
      const oldest = await db.read
        .selectFrom('renditions')
        .select(['revision_id', 'key', 'byte_size'])
        .orderBy('last_used_at')
        .limit(step)
        .execute();
      const [sum] = await db.report(db.read.selectFrom('renditions').select(total('byte_size').as('bytes')));
      let excess = Number(sum?.bytes) - settings.variantCacheBytes;
      if (oldest.length === 0 || excess <= 0) return;
      const deletions = [];
      for (const rendition of oldest) {
        if (excess > 0) deletions.push(db.write((tx) => deleteRendition(tx, rendition)));
        excess -= rendition.byte_size;
      }
      await Promise.all(deletions);
      if (excess <= 0) return;
    }
  },
});
