import { lockRows } from './expressions.js';
import type { Reader, Tx } from './types.js';

/** One of the named facts about the whole install. */
export async function findInstallValue(db: Reader, name: string): Promise<string | undefined> {
  return (await db.selectFrom('install').select('value').where('name', '=', name).executeTakeFirst())?.value;
}

/** False if it had that value already. Of several nodes that set the same value, one gets true. */
export async function setInstallValue(tx: Tx, name: string, value: string): Promise<boolean> {
  const changed = await tx
    .insertInto('install')
    .values({ name, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }).where('install.value', '!=', value))
    .returning('name')
    .execute();
  return changed.length > 0;
}

export async function deleteInstallValue(tx: Tx, name: string): Promise<void> {
  await tx.deleteFrom('install').where('name', '=', name).execute();
}

/** Makes transactions take turns where they check and then write something that belongs to no workspace. */
export async function lockInstall(tx: Tx): Promise<void> {
  await lockRows(tx, tx.selectFrom('install').select('name').where('name', '=', 'id')).execute();
}
