import type { ConversionStatus } from '../../../contract/conversions.js';
import type { WorkspaceCaller } from '../../http/caller.js';
import { fail } from '../../http/errors.js';
import { equalInConstantTime, hashToken } from '../../platform/crypto/tokens.js';
import { lockRows, type Reader, type Tx } from '../../platform/db/index.js';
import { lockWorkspace } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import type { ConversionRow } from './tables.js';

/** A job as a request names it, with whatever might prove it the caller's. */
export interface JobName {
  id: string;
  caller: WorkspaceCaller | null;
  token: string | null | undefined;
}

export const waitingStatuses: ConversionStatus[] = ['created', 'uploaded'];
export const runningStatuses: ConversionStatus[] = ['queued', 'processing'];

export const ownerIdOf = (caller: WorkspaceCaller): string =>
  caller.role === 'api_key' ? caller.keyId : caller.userId;

const byId = (db: Reader, id: string) => db.selectFrom('conversions').selectAll().where('id', '=', id.toLowerCase());

export const findJob = (db: Reader, id: string): Promise<ConversionRow | undefined> => byId(db, id).executeTakeFirst();

function requireOwn({ clock }: Services, job: ConversionRow | undefined, { caller, token }: JobName): ConversionRow {
  if (!job) fail(404, 'Conversion not found');
  const isOwn =
    job.token_hash === null
      ? caller?.workspaceId === job.workspace_id && ownerIdOf(caller) === job.owner_id
      : equalInConstantTime(hashToken(token ?? ''), job.token_hash);
  if (!isOwn) fail(403, 'The conversion belongs to another caller');
  return job.status === 'expired' || job.expires_at <= clock.now() ? fail(410, 'The conversion has expired') : job;
}

/** A save counts as failed while its file is deleted, so that the result can be saved again. */
async function withSaveChecked(db: Reader, job: ConversionRow): Promise<ConversionRow> {
  if (job.saved_file_id === null) return job;
  const file = await db
    .selectFrom('files')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .select('files.id')
    .where('files.id', '=', job.saved_file_id)
    .where('trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null)
    .executeTakeFirst();
  if (file) return job;
  const error = { code: 'deleted', message: 'The saved file has been deleted' };
  return { ...job, saved_file_id: null, save_error: JSON.stringify(error) };
}

export async function getJob(services: Services, name: JobName): Promise<ConversionRow> {
  const { read } = services.db;
  return withSaveChecked(read, requireOwn(services, await findJob(read, name.id), name));
}

export async function lockJob(services: Services, tx: Tx, name: JobName): Promise<ConversionRow> {
  if (name.caller) await lockWorkspace(tx, name.caller.workspaceId);
  return withSaveChecked(tx, requireOwn(services, await lockRows(tx, byId(tx, name.id)).executeTakeFirst(), name));
}

export async function updateJob(tx: Tx, job: ConversionRow, change: Partial<ConversionRow>): Promise<ConversionRow> {
  await tx.updateTable('conversions').set(change).where('id', '=', job.id).execute();
  return { ...job, ...change };
}

/** Changes a job only while it is queued or processing, and returns it if it was. */
export function updateRunning(tx: Tx, id: string, change: Partial<ConversionRow>): Promise<ConversionRow | undefined> {
  const running = tx.updateTable('conversions').set(change).where('id', '=', id).where('status', 'in', runningStatuses);
  return running.returningAll().executeTakeFirst();
}

/** Whatever ends a job gives up its source, its place and its reserved units. */
export const releasedColumns = { source_blob_id: null, held_until: 0 };

interface Output {
  id: string;
  size: number;
}

export function requireOutput({ status, output_blob_id: id, output_bytes: size }: ConversionRow): Output {
  return id !== null && size !== null ? { id, size } : fail(409, `The conversion is ${status}, not complete`);
}

export async function listRecent(
  { db, clock }: Services,
  caller: WorkspaceCaller,
  limit: number,
): Promise<ConversionRow[]> {
  const jobs = await db.read
    .selectFrom('conversions')
    .selectAll()
    .where('workspace_id', '=', caller.workspaceId)
    .where('owner_id', '=', ownerIdOf(caller))
    .where('status', 'not in', ['failed', 'cancelled', 'expired'])
    .where('expires_at', '>', clock.now())
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit)
    .execute();
  return Promise.all(jobs.map((job) => withSaveChecked(db.read, job)));
}
