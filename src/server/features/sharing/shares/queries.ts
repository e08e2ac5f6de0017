import { sql } from 'kysely';
import type { ShareStatus } from '../../../../contract/shares.js';
import type { Reader } from '../../../platform/db/index.js';

/** Every state but `spent` also closes the grants that were given out, so `spent` comes last. */
export const statusAt = (now: number) => sql<ShareStatus>`case
  when shares.revoked_at is not null then 'revoked'
  when shares.is_ended = 1 or files.trashed_at is not null or buckets.deleted_at is not null then 'gone'
  when shares.revision_number is not null and not exists (
    select 1 from revisions where revisions.file_id = shares.file_id and revisions.number = shares.revision_number
  ) then 'gone'
  when shares.expires_at <= ${now} then 'expired'
  when shares.downloads >= shares.max_downloads then 'spent'
  else 'open' end`;

/** Shares with their state, and with where their file or folder is now. */
export const selectShares = (db: Reader, now: number) =>
  db
    .selectFrom('shares')
    .leftJoin('files', 'files.id', 'shares.file_id')
    .innerJoin('buckets', (join) =>
      join.on('buckets.id', '=', sql<string>`coalesce(files.bucket_id, shares.bucket_id)`),
    )
    .innerJoin('workspaces', 'workspaces.id', 'shares.workspace_id')
    .selectAll('shares')
    .select([statusAt(now).as('status'), sql<string>`coalesce(files.key, shares.path)`.as('key')])
    .select(['buckets.id as home_id', 'buckets.is_private', 'workspaces.name as sender'])
    .where('workspaces.deleted_at', 'is', null);

export type FoundShare = Awaited<ReturnType<ReturnType<typeof selectShares>['execute']>>[number];

export const findShare = (db: Reader, now: number, id: string): Promise<FoundShare | undefined> =>
  selectShares(db, now).where('shares.id', '=', id).executeTakeFirst();

export const titleOf = ({ name, key }: FoundShare): string => name ?? key.replace(/\/$/, '').replace(/^.*\//s, '');
