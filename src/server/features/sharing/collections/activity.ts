import { sql } from 'kysely';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';

const daysReported = 90;

export function countActivity({ db, clock }: Services, id: string, { views = 0, downloads = 0 }): Promise<void> {
  const day = new Date(clock.now()).toISOString().slice(0, 10);
  return db.write(async (tx) => {
    const stillThere = await tx
      .updateTable('collections')
      .set({ view_count: sql`view_count + ${views}`, download_count: sql`download_count + ${downloads}` })
      .where('id', '=', id)
      .returning('id')
      .executeTakeFirst();
    if (!stillThere) return;
    await tx
      .insertInto('collection_days')
      .values({ collection_id: id, day, views, downloads })
      .onConflict((conflict) =>
        conflict.columns(['collection_id', 'day']).doUpdateSet({
          views: sql`collection_days.views + ${views}`,
          downloads: sql`collection_days.downloads + ${downloads}`,
        }),
      )
      .execute();
  });
}

export async function listActiveDays(db: Reader, collectionId: string) {
  const newestFirst = await db
    .selectFrom('collection_days')
    .select(['day', 'views', 'downloads'])
    .where('collection_id', '=', collectionId)
    .orderBy('day', 'desc')
    .limit(daysReported)
    .execute();
  return newestFirst.reverse();
}
