import type { NewReplacementRequest, SharedReplacementRequest } from '../../../../contract/replacement-requests.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucket } from '../../library/buckets/index.js';
import { getFile } from '../../library/files/index.js';
import { getRequest, isOpen, type NamedRequest, type RequestName, toRequest, updateRequest } from './queries.js';
import type { RequestRow } from './tables.js';

const share = (request: RequestRow, token: string): SharedReplacementRequest => ({
  ...toRequest(request, null),
  token,
  sharePath: `/replace/${token}`,
});

export const auditRequest = (services: Services, tx: Tx, by: WorkspaceActor, request: NamedRequest, verb: string) =>
  recordAudit(services, tx, by, {
    action: `asset.replacement_request_${verb}`,
    asset: { id: request.file_id, name: request.asset_name },
    metadata: { requestId: request.id },
  });

export async function createRequest(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  assetId: string,
  input: NewReplacementRequest,
): Promise<SharedReplacementRequest> {
  await lockWorkspace(tx, by.workspaceId);
  const trashed = tx
    .selectFrom('files')
    .select('workspace_id')
    .where('id', '=', assetId.toLowerCase())
    .where('trashed_at', 'is not', null);
  const other = (await findBucket(tx, assetId)) ?? (await trashed.executeTakeFirst());
  if (other?.workspace_id === by.workspaceId) fail(409, 'Only a file in a bucket can be replaced');
  const file = await getFile(tx, by.workspaceId, assetId);

  const token = newToken();
  const now = services.clock.now();
  const request: RequestRow = {
    id: newId(),
    workspace_id: by.workspaceId,
    file_id: file.id,
    token_hash: hashToken(token),
    recipient_name: input.recipientName?.trim() || null,
    note: input.note?.trim() || null,
    status: 'pending',
    draft_slot_id: null,
    slot_id: null,
    schedule_id: null,
    filename: null,
    byte_size: null,
    mime: null,
    expires_at: now + input.expiresInDays * day,
    submitted_at: null,
    decided_at: null,
    created_at: now,
  };
  await insertRow(tx, 'replacement_requests', request);
  await auditRequest(services, tx, by, { ...request, asset_name: file.name }, 'create');
  return share(request, token);
}

export async function rotateLink(services: Services, tx: Tx, by: WorkspaceActor, name: RequestName) {
  await lockWorkspace(tx, by.workspaceId);
  const request = await getRequest(tx, by.workspaceId, name);
  if (!isOpen(request)) fail(409, `A request that is ${request.status} cannot get a new link`);
  if (request.expires_at <= services.clock.now()) fail(410, 'The request has expired; make a new one');
  const token = newToken();
  await updateRequest(tx, request.id, { token_hash: hashToken(token) });
  await auditRequest(services, tx, by, request, 'rotate');
  return share(request, token);
}
