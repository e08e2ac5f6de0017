import type {
  WidgetResult,
  WidgetSession,
  WidgetSessionState,
  WidgetUpload,
} from '../../../../contract/public-widgets.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { anonymousActor } from '../../../http/caller.js';
import { ApiError, fail } from '../../../http/errors.js';
import { day, minute } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { insertRow, type Reader, type Tx, total } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { notify } from '../../alerts/notifications/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { uploadUrlFor } from '../../library/uploads/index.js';
import {
  findTargetBucket,
  inspectSlot,
  offerSlot,
  readFilename,
  requireAccepted,
  requireAtMost,
  requireFits,
  submitCandidate,
} from '../candidates/index.js';
import { publish } from './decide.js';
import { getSubmission, toWidget } from './queries.js';
import type { UploadRow, WidgetRow } from './tables.js';

const sessionLife = 10 * minute;
const reviewLife = 7 * day;

/** A request from one of a widget's own origins. */
export interface WidgetRequest {
  widget: WidgetRow;
  origin: string;
}

/** The bytes that one sender's open sessions have announced and not yet sent. */
async function promisedBy(tx: Tx, client: string, now: number): Promise<number> {
  const { bytes } = await tx
    .selectFrom('widget_submissions as session')
    .innerJoin('upload_slots', 'upload_slots.id', 'session.slot_id')
    .select(total('byte_size').as('bytes'))
    .where('client', '=', client)
    .where('status', '=', 'uploading')
    .where('session.expires_at', '>', now)
    .where('blob_id', 'is', null)
    .executeTakeFirstOrThrow();
  return bytes;
}

export async function startSession(
  services: Services,
  { widget, origin }: WidgetRequest,
  address: string,
  { size, contentType: mime, ...given }: WidgetUpload,
): Promise<WidgetSession> {
  const { db, blobs, clock, secrets } = services;
  const filename = readFilename(given.filename);
  requireAtMost(widget.max_bytes, size);
  const declared = { mime, filename, source: 'declared' } as const;
  requireAccepted(toWidget(widget).acceptedTypes, declared);
  const bucket = await findTargetBucket(db.read, widget.file_id, widget.bucket_id);
  requireFits(bucket ?? fail(409, 'Files cannot be sent here at present.'), size, declared);
  await blobs.requireRoom(size);
  const sessionToken = newToken();
  const now = clock.now();
  const expiresAt = now + sessionLife;
  const client = secrets.sign('widget-client', `${widget.workspace_id} ${address}`);
  const slotId = await writeLocked(db, widget.workspace_id, async (tx) => {
    const announced = { size, declaredType: mime, expiresAt };
    const slot_id = await offerSlot(services, tx, widget.workspace_id, announced, await promisedBy(tx, client, now));
    await insertRow(tx, 'widget_submissions', {
      id: newId(),
      workspace_id: widget.workspace_id,
      widget_id: widget.id,
      widget_name: widget.name,
      mode: widget.mode,
      bucket_id: widget.bucket_id,
      file_id: widget.file_id,
      token_hash: hashToken(sessionToken),
      origin,
      client,
      slot_id,
      filename,
      mime,
      byte_size: size,
      status: 'uploading',
      created_at: now,
      expires_at: expiresAt,
    });
    return slot_id;
  });
  const uploadUrl = uploadUrlFor(services, slotId, sessionLife);
  return { sessionToken, uploadUrl, expiresAt: formatTimestamp(expiresAt), permission: widget.mode };
}

async function getSession(db: Reader, { widget, origin }: WidgetRequest, token: string) {
  const session = await db
    .selectFrom('widget_submissions')
    .selectAll()
    .where('token_hash', '=', hashToken(token))
    .where('widget_id', '=', widget.id)
    .executeTakeFirst();
  if (!session) fail(401, 'The session token is missing or not known');
  if (session.origin !== origin) fail(403, 'The session was started from another origin');
  return session;
}

export async function readSession({ db }: Services, visit: WidgetRequest, token: string): Promise<WidgetSessionState> {
  const { status, result_file_id } = await getSession(db.read, visit, token);
  if (status === 'uploading') return { status, assetId: null };
  // What a reviewer decides is not the sender's to know.
  const isAuto = visit.widget.approval_mode === 'auto';
  if (isAuto && status === 'approved') return { status: 'published', assetId: result_file_id };
  return { status: isAuto && status === 'failed' ? status : 'awaiting_approval', assetId: null };
}

async function getOpenSession({ clock }: Services, db: Reader, visit: WidgetRequest, token: string) {
  const session = await getSession(db, visit, token);
  if (session.status !== 'uploading') fail(409, 'The upload session has already been used');
  return session.expires_at <= clock.now() ? fail(409, 'The upload session has expired') : session;
}

export async function completeSession(services: Services, visit: WidgetRequest, token: string): Promise<WidgetResult> {
  const { db, clock } = services;
  const { workspace_id: workspaceId, approval_mode } = visit.widget;
  const session = await getOpenSession(services, db.read, visit, token);
  const arrival =
    (await inspectSlot(services, session.slot_id, session.filename)) ??
    fail(400, 'The uploaded file is missing, or does not have the declared size');
  requireAccepted(toWidget(visit.widget).acceptedTypes, arrival, 422);
  requireFits(await findTargetBucket(db.read, session.file_id, session.bucket_id), arrival.blob.size, arrival, 422);

  await writeLocked(db, workspaceId, async (tx) => {
    await getOpenSession(services, tx, visit, token);
    const change = { status: 'awaiting_approval' as const, mime: arrival.mime, expires_at: clock.now() + reviewLife };
    await submitCandidate(services, tx, workspaceId, arrival, change.expires_at);
    await tx.updateTable('widget_submissions').set(change).where('id', '=', session.id).execute();
    if (approval_mode === 'review') await announce(services, tx, session);
  });
  const assetId = approval_mode === 'auto' ? await publishAtOnce(services, session) : null;
  return { status: assetId ? 'published' : 'awaiting_approval', assetId, replacementRequestId: null };
}

/** What cannot be published now, as when the scanner is down or storage is full, is left to a reviewer. */
async function publishAtOnce(services: Services, upload: UploadRow): Promise<string | null> {
  try {
    const by = { ...anonymousActor, workspaceId: upload.workspace_id };
    return await publish(services, by, upload, '', { publishAt: null, rollbackAt: null, rollbackIfUnchanged: false });
  } catch (error) {
    await services.db.write(async (tx) => {
      const { status } = await getSubmission(tx, upload.workspace_id, upload.id, services.clock.now());
      if (status !== 'awaiting_approval') throw error;
      await announce(services, tx, upload);
    });
    if (!(error instanceof ApiError)) services.log.error({ upload: upload.id, err: error }, 'cannot publish an upload');
    return null;
  }
}

const announce = (services: Services, tx: Tx, upload: UploadRow) =>
  notify(services, tx, {
    workspaceId: upload.workspace_id,
    kind: 'widget.submitted',
    title: `An upload to ${upload.widget_name} awaits review`,
    body: `${upload.filename} came from ${upload.origin}. It is deleted in seven days unless it is approved.`,
    path: '/review',
    resource: { widgetId: upload.widget_id, submissionId: upload.id },
  });
