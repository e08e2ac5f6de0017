import type { Tx } from '../../../platform/db/index.js';

/** Marks one bucket, or all of a workspace's, as deleted. Their links stop and their slugs are free at once. */
export async function hideBuckets(
  tx: Tx,
  which: { id: string } | { workspace_id: string },
  now: number,
): Promise<void> {
  await tx
    .updateTable('buckets')
    .set({ deleted_at: now, slug: null })
    .where((eb) => eb.and(which))
    .execute();
}

/** The last step of a delete, once the bucket's files are gone. */
export async function deleteBucketRow(tx: Tx, id: string): Promise<void> {
  await tx.deleteFrom('buckets').where('id', '=', id).execute();
}
