import type { Publication } from '../../../../contract/schedules.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';

type Scheduled = { schedule_id: string | null };

/** What became of the revisions that the rows' schedules were to publish, as a function that answers for each row. */
export async function publicationsOf(db: Reader, rows: Scheduled[]): Promise<(row: Scheduled) => Publication | null> {
  const ids = rows.flatMap(({ schedule_id }) => schedule_id ?? []);
  const schedules = ids.length === 0 ? [] : await selectSchedules(db, ids);
  const byId = new Map(schedules.map((schedule) => [schedule.id, toPublication(schedule)]));
  return ({ schedule_id }) => byId.get(schedule_id ?? '') ?? null;
}

const selectSchedules = (db: Reader, ids: string[]) =>
  db
    .selectFrom('schedules')
    .innerJoin('files', 'files.id', 'schedules.file_id')
    .leftJoin('revisions', (join) =>
      join.onRef('revisions.file_id', '=', 'files.id').onRef('revisions.number', '=', 'schedules.number'),
    )
    .select(['schedules.id', 'schedules.number', 'schedules.status', 'publish_at'])
    .select(['files.current_number', 'revisions.published_at'])
    // Someone may have cancelled the schedule and made another for the same revision.
    .select((eb) =>
      eb
        .selectFrom('schedules as waiting')
        .whereRef('waiting.file_id', '=', 'schedules.file_id')
        .whereRef('waiting.number', '=', 'schedules.number')
        .where('waiting.check_at', 'is not', null)
        .select(({ fn }) => fn.min('waiting.publish_at').as('at'))
        .as('next_at'),
    )
    .where('schedules.id', 'in', ids)
    .execute();

function toPublication(row: Awaited<ReturnType<typeof selectSchedules>>[number]): Publication {
  // A published revision may have been deleted since.
  if (row.published_at !== null || row.status === 'done') {
    const state = row.current_number < row.number ? 'rolled_back' : 'published';
    return { state, publishAt: formatTimestamp(row.published_at ?? row.publish_at) };
  }
  return {
    state: row.next_at === null ? 'cancelled' : 'waiting',
    publishAt: formatTimestamp(row.next_at ?? row.publish_at),
  };
}
