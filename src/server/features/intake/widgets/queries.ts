import { formatTimestamp } from '../../../../contract/time.js';
import type { Widget, WidgetSubmission } from '../../../../contract/widgets.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { findBucket } from '../../library/buckets/index.js';
import { findFile } from '../../library/files/index.js';
import { publicationsOf } from '../../library/schedules/index.js';
import type { Destination, Provenance } from '../candidates/index.js';
import type { Target, UploadRow, WidgetRow } from './tables.js';

export const toWidget = (row: WidgetRow): Widget => ({
  id: row.id,
  name: row.name,
  publicKey: row.public_key,
  mode: row.mode,
  destinationBucketId: row.bucket_id,
  assetId: row.file_id,
  collectionId: row.collection_id,
  acceptedTypes: JSON.parse(row.accepted_types),
  maxBytes: row.max_bytes,
  buttonText: row.button_text,
  theme: row.theme,
  allowedOrigins: JSON.parse(row.allowed_origins),
  approvalMode: row.approval_mode,
  active: row.is_active === 1,
  createdAt: formatTimestamp(row.created_at),
  updatedAt: formatTimestamp(row.updated_at),
});

const widgetsOf = (db: Reader, workspaceId: string) =>
  db.selectFrom('widgets').selectAll().where('workspace_id', '=', workspaceId);

export async function getWidget(db: Reader, workspaceId: string, id: string): Promise<WidgetRow> {
  const widget = await widgetsOf(db, workspaceId).where('id', '=', id.toLowerCase()).executeTakeFirst();
  return widget ?? fail(404, 'Widget not found');
}

export async function listWidgets(db: Reader, workspaceId: string): Promise<Widget[]> {
  return (await widgetsOf(db, workspaceId).orderBy('created_at', 'desc').orderBy('id', 'desc').execute()).map(toWidget);
}

export async function findDestination(db: Reader, target: Target, folder = ''): Promise<Destination | undefined> {
  if (target.mode === 'replace') {
    const file = await findFile(db, target.file_id ?? '');
    return file?.workspace_id === target.workspace_id ? { file } : undefined;
  }
  const bucket = await findBucket(db, target.bucket_id ?? '');
  return bucket?.workspace_id === target.workspace_id ? { bucket, folder } : undefined;
}

const submissionsOf = (db: Reader, workspaceId: string) =>
  db
    .selectFrom('widget_submissions')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('status', '!=', 'uploading')
    .$narrowType<{ status: WidgetSubmission['status'] }>();

/** Expiry shows at once, ahead of the chore that records it. */
const asOf = <Row extends UploadRow>(row: Row, now: number): Row =>
  row.status === 'awaiting_approval' && row.expires_at <= now ? { ...row, status: 'expired', slot_id: null } : row;

export const canReopen = ({ status, slot_id, expires_at }: UploadRow, now: number): boolean =>
  status === 'failed' && slot_id !== null && expires_at > now;

export async function getSubmission(db: Reader, workspaceId: string, id: string, now: number): Promise<UploadRow> {
  const row = await submissionsOf(db, workspaceId).where('id', '=', id.toLowerCase()).executeTakeFirst();
  return asOf(row ?? fail(404, 'Submission not found'), now);
}

export async function listSubmissions(db: Reader, workspaceId: string, now: number): Promise<WidgetSubmission[]> {
  const newest = submissionsOf(db, workspaceId).orderBy('created_at', 'desc').orderBy('id', 'desc').limit(200);
  const rows = await newest.execute();
  const publicationOf = await publicationsOf(db, rows);
  return rows.map((row) => ({
    id: row.id,
    widgetId: row.widget_id,
    widgetName: row.widget_name,
    mode: row.mode,
    filename: row.filename,
    contentType: row.mime,
    byteSize: row.byte_size,
    origin: row.origin,
    status: asOf(row, now).status,
    resultAssetId: row.result_file_id,
    publication: publicationOf(row),
    canReopen: canReopen(row, now),
    createdAt: formatTimestamp(row.created_at),
    expiresAt: formatTimestamp(row.expires_at),
  }));
}

export async function traceWidgetUploads(db: Reader, slotIds: string[]): Promise<Provenance[]> {
  const rows = await db.selectFrom('widget_submissions').selectAll().where('slot_id', 'in', slotIds).execute();
  return rows.map((row) => ({
    slotId: row.slot_id,
    kind: 'widget',
    id: row.id,
    source: row.widget_name,
    sender: row.origin,
    assetId: row.file_id,
    bucketId: row.bucket_id,
  }));
}
