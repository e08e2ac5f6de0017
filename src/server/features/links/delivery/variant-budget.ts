import { setImmediate } from 'node:timers/promises';
import { minute } from '../../../platform/clock.js';
import { total } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { perServer, type Services } from '../../feature.js';
import type { VariantRow } from './tables.js';
import { deleteVariant } from './variant-limits.js';

/** A variant's last use is written down no more often than this. */
const useResolution = 10 * minute;
const step = 200;

type Used = Pick<VariantRow, 'revision_id' | 'key' | 'last_used_at'>;

const unwrittenUses = perServer(() => new Map<string, Used>());

export function recordVariantUse(services: Services, variant: Used): void {
  if (services.clock.now() - variant.last_used_at < useResolution) return;
  unwrittenUses(services).set(`${variant.revision_id} ${variant.key}`, variant);
}

export async function flushVariantUses(services: Services): Promise<void> {
  const uses = [...unwrittenUses(services).values()];
  unwrittenUses(services).clear();
  const use = { last_used_at: services.clock.now() };
  // One transaction each: holding several rows could deadlock with the deletion of a file.
  await Promise.all(
    uses.map(({ revision_id, key }) =>
      services.db.write((tx) =>
        tx.updateTable('variants').set(use).where('revision_id', '=', revision_id).where('key', '=', key).execute(),
      ),
    ),
  );
}

/** Removes the least recently used variants until all fit the operator's disk budget. */
export const evictVariants = ({ db, settings }: Services): Chore => ({
  name: 'keep variants within their budget',
  every: minute,
  async run(signal) {
    const [sum] = await db.report(db.read.selectFrom('variants').select(total('byte_size').as('bytes')));
    let excess = Number(sum?.bytes) - settings.variantCacheBytes;
    while (excess > 0 && !signal.aborted) {
      const oldest = await db.read
        .selectFrom('variants')
        .select(['revision_id', 'key', 'byte_size'])
        .orderBy('last_used_at')
        .limit(step)
        .execute();
      if (oldest.length === 0) return;
      const deletions = [];
      for (const variant of oldest) {
        if (excess > 0) deletions.push(db.write((tx) => deleteVariant(tx, variant)));
        excess -= variant.byte_size;
      }
      await Promise.all(deletions);
      await setImmediate();
    }
  },
});
