import type { ReplacementRequest } from '../../../../contract/replacement-requests.js';
import type { Publication } from '../../../../contract/schedules.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { requireOwn } from '../../library/buckets/index.js';
import { getFile } from '../../library/files/index.js';
import { publicationsOf } from '../../library/schedules/index.js';
import type { Provenance } from '../candidates/index.js';
import type { RequestRow } from './tables.js';

export interface RequestName {
  asset_id: string;
  request_id: string;
}

export type NamedRequest = RequestRow & { asset_name: string };

export const selectRequests = (db: Reader) =>
  db
    .selectFrom('replacement_requests as request')
    .innerJoin('files', 'files.id', 'request.file_id')
    .selectAll('request')
    .select('files.name as asset_name');

/** Also finds the requests of a file in the trash, so that they can still be rejected. */
export async function getRequest(db: Reader, workspaceId: string, name: RequestName): Promise<NamedRequest> {
  const request = await selectRequests(db)
    .where('request.id', '=', name.request_id.toLowerCase())
    .where('file_id', '=', name.asset_id.toLowerCase())
    .executeTakeFirst();
  return requireOwn(request ?? fail(404, 'Replacement request not found'), workspaceId);
}

export async function updateRequest(tx: Tx, id: string, change: Partial<RequestRow>): Promise<void> {
  await tx.updateTable('replacement_requests').set(change).where('id', '=', id).execute();
}

export const isOpen = ({ status }: RequestRow): boolean => status === 'pending' || status === 'submitted';

export const toRequest = (row: RequestRow, publication: Publication | null): ReplacementRequest => ({
  id: row.id,
  assetId: row.file_id,
  recipientName: row.recipient_name,
  note: row.note,
  status: row.status === 'scheduled' && publication?.state !== 'waiting' ? 'approved' : row.status,
  publication,
  filename: row.filename,
  byteSize: row.byte_size,
  mime: row.mime,
  expiresAt: formatTimestamp(row.expires_at),
  submittedAt: formatTimestamp(row.submitted_at),
  decidedAt: formatTimestamp(row.decided_at),
  createdAt: formatTimestamp(row.created_at),
});

const newestFirst = (db: Reader) =>
  selectRequests(db).orderBy('request.created_at', 'desc').orderBy('request.id', 'desc');

export async function listFileRequests(db: Reader, workspaceId: string, assetId: string) {
  const file = await getFile(db, workspaceId, assetId);
  const rows = await newestFirst(db).where('file_id', '=', file.id).limit(50).execute();
  const publicationOf = await publicationsOf(db, rows);
  return rows.map((row) => toRequest(row, publicationOf(row)));
}

export async function listWorkspaceRequests(db: Reader, workspaceId: string) {
  const rows = await newestFirst(db).where('request.workspace_id', '=', workspaceId).limit(200).execute();
  const publicationOf = await publicationsOf(db, rows);
  return rows.map((row) => ({ ...toRequest(row, publicationOf(row)), assetName: row.asset_name }));
}

export async function traceReplacements(db: Reader, slotIds: string[]): Promise<Provenance[]> {
  const rows = await selectRequests(db).where('slot_id', 'in', slotIds).execute();
  return rows.map((row) => ({
    slotId: row.slot_id,
    kind: 'replacement_request',
    id: row.id,
    source: row.note ?? '',
    sender: row.recipient_name,
    assetId: row.file_id,
    bucketId: null,
  }));
}
