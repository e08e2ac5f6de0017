import { insertRow, type Tx } from '../../../platform/db/index.js';
import type { SignedLinkRow } from './tables.js';

/** For a file or a bucket that has just come back from a backup, and so has none. */
export async function putGrantsBack(tx: Tx, saved: SignedLinkRow[]): Promise<void> {
  for (const row of saved) await insertRow(tx, 'signed_links', row);
}
