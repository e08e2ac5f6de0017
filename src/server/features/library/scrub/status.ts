import type { ScrubStatus } from '../../../../contract/scrub.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { day } from '../../../platform/clock.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { revisionsOf } from './damage.js';
import { measurePass, readPass } from './pass.js';

const maxListed = 100;
const maxFilesPerBlob = 10;

/** Damage stops counting once the files that it harmed are deleted. */
const damageIn = (db: Reader) =>
  db.selectFrom('blob_damage').innerJoin('blobs', 'blobs.id', 'blob_damage.blob_id').where('refs', '>', 0);

/** The figures that need no scan of the blobs, for metrics. */
export async function readScrubHealth(services: Services) {
  const { db, clock, settings } = services;
  const pass = await readPass(services);
  const { damagedCount } = await damageIn(db.read)
    .select((eb) => eb.fn.countAll<number>().as('damagedCount'))
    .executeTakeFirstOrThrow();
  const dueAt = settings.scrubDays > 0 ? pass.started_at + settings.scrubDays * day : null;
  return { pass, damagedCount, dueAt, isOverdue: dueAt !== null && clock.now() > dueAt + day };
}

export async function readScrubStatus(services: Services): Promise<ScrubStatus> {
  const { db, settings } = services;
  const { pass, damagedCount, dueAt, isOverdue } = await readScrubHealth(services);
  const { done, all } = await measurePass(services, pass);
  const rows = await damageIn(db.read)
    .select(['blob_id', 'problem', 'found_at'])
    .orderBy('found_at', 'desc')
    .orderBy('blob_id')
    .limit(maxListed)
    .execute();
  const damaged: ScrubStatus['damaged'] = [];
  for (const { blob_id, problem, found_at } of rows) {
    const files = await revisionsOf(db.read, blob_id)
      .innerJoin('workspaces', 'workspaces.id', 'files.workspace_id')
      .select('workspaces.name as workspaceName')
      .limit(maxFilesPerBlob)
      .execute();
    damaged.push({ blobId: blob_id, problem, foundAt: formatTimestamp(found_at), files });
  }
  return {
    periodDays: settings.scrubDays,
    progress: all === 0 ? 1 : done / all,
    checkedBytes: pass.checked_bytes,
    dueAt: formatTimestamp(dueAt),
    overdue: isOverdue,
    lastCompletedAt: formatTimestamp(pass.completed_at),
    damagedCount,
    damaged,
  };
}
