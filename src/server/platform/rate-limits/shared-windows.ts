import { sql } from 'kysely';
import { prepared } from '../db/index.js';

declare module '../db/types.js' {
  interface Tables {
    rate_windows: { key: string; hits: number; ends_at: number };
  }
}

// Each is one statement outside `db.write`: a hit needs no flush to disk, and must not empty the caches.

interface Query {
  key: string;
  now: number;
  latestEnd: number;
}

const isOpen = ({ now, latestEnd }: Query) =>
  sql<boolean>`rate_windows.ends_at > ${now} and rate_windows.ends_at <= ${latestEnd}`;

export const hitShared = prepared((db, query: Query & { endsAt: number }) =>
  db
    .insertInto('rate_windows')
    .values({ key: query.key, hits: 1, ends_at: query.endsAt })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet({
        hits: sql`case when ${isOpen(query)} then rate_windows.hits + 1 else 1 end`,
        ends_at: sql`case when ${isOpen(query)} then rate_windows.ends_at else excluded.ends_at end`,
      }),
    )
    .returning(['hits', 'ends_at as endsAt']),
);

export const peekShared = prepared((db, query: Query) =>
  db.selectFrom('rate_windows').select(['hits', 'ends_at as endsAt']).where('key', '=', query.key).where(isOpen(query)),
);

export const refundShared = prepared((db, query: Query) =>
  db
    .updateTable('rate_windows')
    .set({ hits: sql`hits - 1` })
    .where('key', '=', query.key)
    .where('hits', '>', 0)
    .where(isOpen(query)),
);

export const pruneShared = prepared((db, { now }: { now: number }) =>
  db.deleteFrom('rate_windows').where('ends_at', '<=', now),
);
