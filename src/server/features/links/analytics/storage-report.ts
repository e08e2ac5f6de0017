import { sql } from 'kysely';
import type { StorageReport } from '../../../../contract/analytics.js';
import { ListOfLong, type Long } from '../../../http/long-json.js';
import { type Reader, total } from '../../../platform/db/index.js';
import { planOf } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';

type BucketStorage = StorageReport['buckets'][number];

const currentBytes = sql<number>`coalesce(sum(case when number = current_number then byte_size else 0 end), 0)`;

const revisionsIn = (db: Reader, bucketId: string) =>
  db
    .selectFrom('files')
    .innerJoin('revisions', 'revisions.file_id', 'files.id')
    .where('bucket_id', '=', bucketId)
    .where('trashed_at', 'is', null);

export async function reportStorage(
  services: Services,
  workspaceId: string,
  filesPerBucket?: number,
): Promise<Long<StorageReport>> {
  const { db } = services;
  const workspace = await getWorkspace(db.read, workspaceId);
  const own = db.read
    .selectFrom('buckets')
    .select(['id', 'name'])
    .where('workspace_id', '=', workspaceId)
    .where('deleted_at', 'is', null);
  const buckets: Long<BucketStorage>[] = [];
  let olderRevisionBytes = 0;
  for (const { id, name } of await own.orderBy('created_at').execute()) {
    const [{ bytes = 0, current = 0, fileCount = 0 } = {}] = await db.report(
      revisionsIn(db.read, id).select((eb) => [
        total('byte_size').as('bytes'),
        currentBytes.as('current'),
        eb.fn.count<number>('files.id').distinct().as('fileCount'),
      ]),
    );
    const largestFirst = revisionsIn(db.read, id)
      .select((eb) => [
        'files.id as assetId',
        'name',
        'key as path',
        currentBytes.as('currentBytes'),
        total('byte_size').as('allVersionsBytes'),
        eb.fn.countAll<number>().as('versionCount'),
      ])
      .groupBy('files.id')
      .orderBy('allVersionsBytes', 'desc')
      .orderBy('key');
    const files =
      filesPerBucket === 0 ? [] : db.scan(filesPerBucket ? largestFirst.limit(filesPerBucket) : largestFirst);
    buckets.push({ bucketId: id, name, bytes, fileCount, files });
    olderRevisionBytes += bytes - current;
  }
  const [trash] = await db.report(
    db.read
      .selectFrom('files')
      .innerJoin('revisions', 'revisions.file_id', 'files.id')
      .select(total('byte_size').as('bytes'))
      .where('files.workspace_id', '=', workspaceId)
      .where('trashed_at', 'is not', null),
  );
  const usedBytes = workspace.used_bytes;
  const limitBytes = planOf(services, workspace).storageBytes;
  return {
    usedBytes,
    limitBytes,
    remainingBytes: Math.max(0, limitBytes - usedBytes),
    olderRevisionBytes,
    trashBytes: trash?.bytes ?? 0,
    buckets: new ListOfLong<BucketStorage>(buckets.sort((a, b) => b.bytes - a.bytes)),
  };
}
