import type { RequestedFile, RequestFormInput } from '../../../../contract/request-forms.js';
import { parseTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { requireUploadSize } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucket } from '../../library/buckets/index.js';
import { findFile } from '../../library/files/index.js';
import { oneYearAfter } from '../../library/schedules/index.js';
import { readTypeRules } from '../candidates/index.js';

export function readDetails(input: RequestFormInput, now: number) {
  const expires_at = parseTimestamp(input.expiresAt);
  if (expires_at <= now) fail(422, 'expiresAt must be in the future');
  if (expires_at > oneYearAfter(now)) fail(422, 'expiresAt must be within one year');
  return { name: input.name, instructions: input.instructions?.trim() || null, expires_at };
}

/** A requested file keeps its id if it names one of `kept`; any other gets a new one. */
export function readFields({ files }: RequestFormInput, kept: RequestedFile[]): RequestedFile[] {
  const unclaimed = new Set(kept.map(({ id }) => id));
  return files.map((file) => ({
    id: file.id && unclaimed.delete(file.id.toLowerCase()) ? file.id.toLowerCase() : newId(),
    label: file.label,
    description: file.description?.trim() || null,
    required: file.required,
    acceptedTypes: readTypeRules(file.acceptedTypes),
    maxBytes: file.maxBytes,
    bucketId: file.bucketId.toLowerCase(),
    replacementAssetId: file.replacementAssetId?.toLowerCase() ?? null,
  }));
}

export async function checkFields(services: Services, db: Reader, workspace: WorkspaceRow, fields: RequestedFile[]) {
  for (const { label, maxBytes, bucketId, replacementAssetId } of fields) {
    requireUploadSize(services, workspace, maxBytes);
    if ((await findBucket(db, bucketId))?.workspace_id !== workspace.id) {
      fail(422, `The bucket of "${label}" is not in this workspace`);
    }
    if (replacementAssetId && (await findFile(db, replacementAssetId))?.workspace_id !== workspace.id) {
      fail(422, `The file that "${label}" replaces is not in this workspace`);
    }
  }
}
