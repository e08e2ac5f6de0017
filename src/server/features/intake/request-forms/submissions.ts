import type { PublicForm, Respondent, SubmissionState } from '../../../../contract/public-forms.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import { insertRow, type Reader, type Tx } from '../../../platform/db/index.js';
import { newUnguessableId } from '../../../platform/ids.js';
import { notify } from '../../alerts/notifications/index.js';
import { recordEvent } from '../../core/events/index.js';
import { uploadLimitOf } from '../../core/plans/index.js';
import { getWorkspace, lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findTargetBucket, sizeLimitOf } from '../candidates/index.js';
import { attemptTtl, dropAttempts } from './attempts.js';
import { fieldsOf } from './queries.js';
import type { FormRow } from './tables.js';

export interface SubmissionName {
  token: string;
  submission_id: string;
}

export const findByToken = (db: Reader, token: string): Promise<FormRow | undefined> =>
  db.selectFrom('request_forms').selectAll().where('token_hash', '=', hashToken(token)).executeTakeFirst();

export async function getByToken({ clock }: Services, db: Reader, token: string): Promise<FormRow> {
  const form = (await findByToken(db, token)) ?? fail(404, 'Request form not found');
  if (form.revoked_at !== null) fail(410, 'This form has been closed');
  return form.expires_at <= clock.now() ? fail(410, 'This link has expired') : form;
}

export async function getSubmission(services: Services, db: Reader, { token, submission_id }: SubmissionName) {
  const form = await getByToken(services, db, token);
  const submission = await db
    .selectFrom('form_submissions')
    .selectAll()
    .where('id', '=', submission_id.toLowerCase())
    .where('form_id', '=', form.id)
    .executeTakeFirst();
  const files = db.selectFrom('form_files').selectAll();
  if (!submission) fail(404, 'Submission not found');
  return { form, submission, files: await files.where('submission_id', '=', submission.id).execute() };
}

export async function lockSubmission(services: Services, tx: Tx, name: SubmissionName) {
  await lockWorkspace(tx, (await getByToken(services, tx, name.token)).workspace_id);
  return getSubmission(services, tx, name);
}

export async function readByToken(services: Services, token: string): Promise<PublicForm> {
  const form = await getByToken(services, services.db.read, token);
  const workspace = await getWorkspace(services.db.read, form.workspace_id);
  const files = await Promise.all(
    fieldsOf(form).map(async ({ bucketId, replacementAssetId, ...field }) => {
      const bucket = await findTargetBucket(services.db.read, replacementAssetId, bucketId);
      return { ...field, maxBytes: Math.min(field.maxBytes, uploadLimitOf(services, workspace), sizeLimitOf(bucket)) };
    }),
  );
  return {
    id: form.id,
    name: form.name,
    instructions: form.instructions,
    expiresAt: formatTimestamp(form.expires_at),
    workspaceName: workspace.name,
    files,
  };
}

export async function readSubmission(services: Services, name: SubmissionName): Promise<SubmissionState> {
  const { submission, files } = await getSubmission(services, services.db.read, name);
  return {
    name: submission.respondent_name,
    email: submission.respondent_email,
    isFinished: submission.submitted_at !== null,
    files: files
      .filter(({ status }) => status !== 'uploading')
      .map(({ field_id, filename }) => ({ fieldId: field_id, filename })),
  };
}

export async function startSubmission(services: Services, tx: Tx, token: string, { name, email }: Respondent) {
  const form = await getByToken(services, tx, token);
  // An update that changes the requested files must see this submission, or come wholly before it.
  await lockWorkspace(tx, form.workspace_id);
  const id = newUnguessableId();
  await insertRow(tx, 'form_submissions', {
    id,
    workspace_id: form.workspace_id,
    form_id: form.id,
    respondent_name: name?.trim() || null,
    respondent_email: email || null,
    active_until: services.clock.now() + attemptTtl,
    created_at: services.clock.now(),
  });
  return { id };
}

/** Safe to repeat. */
export async function finishSubmission(services: Services, tx: Tx, name: SubmissionName): Promise<void> {
  const { form, submission, files } = await lockSubmission(services, tx, name);
  if (submission.submitted_at !== null) return;
  const confirmed = new Set(files.filter(({ status }) => status !== 'uploading').map((file) => file.field_id));
  const missing = fieldsOf(form).filter(({ id, required }) => required && !confirmed.has(id));
  if (missing.length > 0) fail(422, `Required files are missing: ${missing.map(({ label }) => label).join(', ')}`);

  await dropAttempts(tx, { submissionId: submission.id });
  const submitted_at = services.clock.now();
  await tx.updateTable('form_submissions').set({ submitted_at }).where('id', '=', submission.id).execute();
  const workspaceId = form.workspace_id;
  const data = { formId: form.id, submissionId: submission.id, fileCount: confirmed.size };
  await recordEvent(services, tx, { workspaceId, type: 'request.submitted', data });
  const sender = submission.respondent_name ?? submission.respondent_email ?? 'Someone';
  await notify(services, tx, {
    workspaceId,
    kind: 'request.submitted',
    title: `${form.name} has a new submission`,
    body: `${sender} sent ${confirmed.size} ${confirmed.size === 1 ? 'file' : 'files'}.`,
    path: '/review',
    resource: data,
  });
}
