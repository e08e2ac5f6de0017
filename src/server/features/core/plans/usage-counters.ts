import { prepared, type Reader, type Tx } from '../../../platform/db/index.js';
import type { UsageCounterRow } from './tables.js';

export type CounterKey = Omit<UsageCounterRow, 'amount'>;

const upsert = prepared((db, row: UsageCounterRow) =>
  db
    .insertInto('usage_counters')
    .values({
      workspace_id: row.workspace_id,
      resource: row.resource,
      period_start: row.period_start,
      amount: row.amount,
    })
    .onConflict((conflict) =>
      conflict
        .columns(['workspace_id', 'resource', 'period_start'])
        .doUpdateSet((eb) => ({ amount: eb('usage_counters.amount', '+', eb.ref('excluded.amount')) })),
    )
    .returning('amount'),
);

const select = prepared((db, key: CounterKey) =>
  db
    .selectFrom('usage_counters')
    .select('amount')
    .where('workspace_id', '=', key.workspace_id)
    .where('resource', '=', key.resource)
    .where('period_start', '=', key.period_start),
);

/** Adds to what a workspace has used of a resource in a period, and returns the new total. */
export async function addUsage(tx: Tx, key: CounterKey, amount: number): Promise<number> {
  return (await upsert(tx, { ...key, amount }))[0]?.amount ?? amount;
}

export async function readUsage(db: Reader, key: CounterKey): Promise<number> {
  return (await select(db, key))[0]?.amount ?? 0;
}
