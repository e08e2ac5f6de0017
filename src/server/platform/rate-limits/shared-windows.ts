import { sql } from 'kysely';
import { prepared } from '../db/index.js';

declare module '../db/types.js' {
  interface Tables {
    rate_windows: { key: string; hits: number; ends_at: number };
  }
}

// Each is one statement outside `db.write`: a hit needs no flush to disk, and must not empty the caches.

export const hitShared = prepared((db, { key, now, endsAt }: { key: string; now: number; endsAt: number }) =>
  db
    .insertInto('rate_windows')
    .values({ key, hits: 1, ends_at: endsAt })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet({
        hits: sql`case when rate_windows.ends_at > ${now} then rate_windows.hits + 1 else 1 end`,
        ends_at: sql`case when rate_windows.ends_at > ${now} then rate_windows.ends_at else excluded.ends_at end`,
      }),
    )
    .returning(['hits', 'ends_at as endsAt']),
);

export const peekShared = prepared((db, { key, now }: { key: string; now: number }) =>
  db.selectFrom('rate_windows').select(['hits', 'ends_at as endsAt']).where('key', '=', key).where('ends_at', '>', now),
);

export const pruneShared = prepared((db, { now }: { now: number }) =>
  db.deleteFrom('rate_windows').where('ends_at', '<=', now),
);
