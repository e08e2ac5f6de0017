import { sql } from 'kysely';
import { hour } from '../../../platform/clock.js';
import { deleteBatch, type Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { keptImports } from './present.js';

/** One bounded step toward removing an import. False once it is gone. */
export async function deleteSomeOf(tx: Tx, importId: string): Promise<boolean> {
  if (await deleteBatch(tx, 'import_files', sql`import_id = ${importId}`)) return true;
  await tx.deleteFrom('imports').where('id', '=', importId).execute();
  return false;
}

/** A scan keeps its own record of its files. Where each file came from stays in any case. */
export const pruneImports = ({ db }: Services): Chore => ({
  name: 'prune-imports',
  every: hour,
  async run(signal) {
    const newer = sql<number>`(select count(*) from imports as newer
      where newer.workspace_id = imports.workspace_id and newer.scan_id is null and newer.id > imports.id)`;
    const old = db.read
      .selectFrom('imports')
      .select('id')
      .where('finished_at', 'is not', null)
      .where((eb) => eb.or([eb('scan_id', 'is not', null), eb(newer, '>=', keptImports)]));
    for (const { id } of await db.report(old)) await db.writeInSteps((tx) => deleteSomeOf(tx, id), signal);
  },
});
