import { formatOfName, normalizeFormat } from '../../../contract/conversion-formats.js';
import type { ConversionRequest, NewConversion } from '../../../contract/conversions.js';
import type { WorkspaceCaller } from '../../http/caller.js';
import { fail } from '../../http/errors.js';
import { hour, minute } from '../../platform/clock.js';
import { hashToken, newToken } from '../../platform/crypto/tokens.js';
import { insertRow, type Tx } from '../../platform/db/index.js';
import { newId } from '../../platform/ids.js';
import { planOf } from '../core/plans/index.js';
import { lockWorkspace } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import { baseName, getFile, getRevision, isClean } from '../library/files/index.js';
import { openSlot, uploadUrlFor } from '../library/uploads/index.js';
import { admit, requireDailyJob, requireSize, requireUnstartedBelowLimit } from './admission.js';
import { allowsAnonymous, chooseGroup } from './availability.js';
import { limitsOf, unitsFor } from './limits.js';
import { parseOptions } from './options.js';
import { toConversion } from './present.js';
import { ownerIdOf } from './queries.js';
import { enqueue } from './queue.js';
import type { ConversionRow } from './tables.js';

/** A job that is never started must not take up one of the caller's few places for a whole day. */
const holdWhileUploading = 15 * minute;

type Source = Pick<ConversionRow, 'source_name' | 'source_bytes' | 'source_blob_id'>;

async function sourceOf(services: Services, tx: Tx, caller: WorkspaceCaller | null, request: ConversionRequest) {
  const { sourceAssetId, filename, size } = request;
  if (!sourceAssetId) {
    const name = baseName(filename ?? '').replace(/\p{Cc}/gu, '_');
    if (!name || !size) fail(422, 'Give filename and size, or sourceAssetId');
    return { source_name: name, source_bytes: size, source_blob_id: null } satisfies Source;
  }
  if (!caller) fail(401, 'Sign in to convert a stored file');
  const file = await getFile(tx, caller.workspaceId, sourceAssetId);
  const revision = await getRevision(tx, file, request.sourceVersion ?? undefined);
  if (!isClean(revision.scan_status)) fail(409, 'The file has not passed its malware scan');
  if ((await services.blobs.find(tx, revision.blob_id))?.wrapped_key) fail(409, 'Encrypted files cannot be converted');
  if (formatOfName(file.name) !== normalizeFormat(request.inputFormat)) {
    fail(422, `inputFormat does not match the extension of ${file.name}`);
  }
  if (revision.byte_size === 0) fail(422, 'The file is empty');
  return {
    source_name: file.name,
    source_bytes: revision.byte_size,
    source_blob_id: revision.blob_id,
  } satisfies Source;
}

/** `address` tells anonymous callers apart. */
export async function createJob(
  services: Services,
  caller: WorkspaceCaller | null,
  address: string,
  request: ConversionRequest,
): Promise<NewConversion> {
  const { settings, db, clock, blobs, secrets } = services;
  const input_format = normalizeFormat(request.inputFormat);
  const output_format = normalizeFormat(request.outputFormat);
  const options = JSON.stringify(parseOptions(request.options ?? {}));
  const group = await chooseGroup(settings, input_format, output_format);
  if (!caller && !(await allowsAnonymous(settings, group))) fail(401, 'Sign in to convert this file');
  // Asked here, since a transaction cannot wait for the disk, but told only after the caller's own limits.
  const noRoom = await blobs.requireRoom(2 * (request.size ?? 0)).catch((error: Error) => error);
  const accessToken = caller ? undefined : newToken();

  const job = await db.write(async (tx) => {
    const workspace = caller ? (await lockWorkspace(tx, caller.workspaceId)).workspace : undefined;
    const source = await sourceOf(services, tx, caller, request);
    const isStored = source.source_blob_id !== null;
    const now = clock.now();
    const expires_at = now + Math.round(limitsOf(services, workspace).retentionHours * hour);
    const row: ConversionRow = {
      id: newId(),
      workspace_id: workspace?.id ?? null,
      owner_id: caller && ownerIdOf(caller),
      token_hash: accessToken ? hashToken(accessToken) : null,
      client: caller ? null : secrets.sign('conversion-client', address),
      tier: !workspace ? 'anonymous' : planOf(services, workspace).conversionPriority ? 'priority' : 'member',
      status: isStored ? 'queued' : 'created',
      category: group.id,
      ...{ input_format, output_format, options, ...source },
      ...{ slot_id: null, output_blob_id: null, output_bytes: null, progress: 0, warnings: null },
      units: unitsFor(group, source.source_bytes),
      held_until: isStored ? expires_at : now + holdWhileUploading,
      ...{ error_code: null, error_message: null, save_session_id: null, saved_file_id: null, save_error: null },
      ...{ created_at: now, queued_at: isStored ? now : null, started_at: null, finished_at: null, expires_at },
    };
    requireSize(services, workspace, row);
    if (!workspace) await requireDailyJob(services, tx, row);
    else if (!isStored) await requireUnstartedBelowLimit(services, tx, workspace);
    await admit(services, tx, workspace, row);
    if (noRoom) throw noRoom;
    if (isStored) await enqueue(services, tx, row);
    else row.slot_id = await openUpload(services, tx, row);
    await insertRow(tx, 'conversions', row);
    return row;
  });
  return {
    ...toConversion(job),
    ...(job.slot_id && { uploadUrl: uploadUrlFor(services, job.slot_id) }),
    ...(accessToken && { accessToken }),
  };
}

const openUpload = (services: Services, tx: Tx, job: ConversionRow): Promise<string> =>
  openSlot(services, tx, {
    workspaceId: job.workspace_id,
    purpose: 'conversion',
    size: job.source_bytes,
    declaredType: 'application/octet-stream',
    reserve: false,
    expiresAt: job.expires_at,
  });
