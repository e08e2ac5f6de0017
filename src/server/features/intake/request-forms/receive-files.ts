import type { FormUpload } from '../../../../contract/public-forms.js';
import { fail } from '../../../http/errors.js';
import { hour } from '../../../platform/clock.js';
import { insertRow } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { uploadUrlFor } from '../../library/uploads/index.js';
import {
  inspectSlot,
  readFilename,
  requireAccepted,
  requireAtMost,
  reserveSlot,
  submitCandidate,
} from '../candidates/index.js';
import { dropAttempts } from './attempts.js';
import { fieldsOf } from './queries.js';
import { getSubmission, lockSubmission, type SubmissionName } from './submissions.js';
import type { FormFileRow, FormRow } from './tables.js';

const attemptLife = 6 * hour;

const getField = (form: FormRow, id: string) =>
  fieldsOf(form).find((field) => field.id === id.toLowerCase()) ?? fail(404, 'Requested file not found');

const getFile = (files: FormFileRow[], id: string) =>
  files.find((file) => file.id === id.toLowerCase()) ?? fail(404, 'File not found');

export async function startUpload(services: Services, name: SubmissionName, upload: FormUpload) {
  const { db, blobs, clock } = services;
  const { mime, size } = upload;
  const field = getField((await getSubmission(services, db.read, name)).form, upload.fieldId);
  const filename = readFilename(upload.filename);
  requireAtMost(field.maxBytes, size);
  requireAccepted(field.acceptedTypes, { mime, filename, source: 'declared' });
  await blobs.requireRoom(size);

  return db.write(async (tx) => {
    const { submission, files } = await lockSubmission(services, tx, name);
    if (submission.submitted_at !== null) fail(409, 'The submission is already finished');
    if (files.some((file) => file.field_id === field.id && file.status !== 'uploading')) {
      fail(409, `"${field.label}" has already been sent`);
    }
    await dropAttempts(tx, { submissionId: submission.id, fieldId: field.id });
    const fileId = newId();
    const now = clock.now();
    const announced = { size, declaredType: mime, expiresAt: now + attemptLife };
    const slotId = await reserveSlot(services, tx, submission.workspace_id, announced);
    await insertRow(tx, 'form_files', {
      id: fileId,
      workspace_id: submission.workspace_id,
      submission_id: submission.id,
      field_id: field.id,
      label: field.label,
      slot_id: slotId,
      filename,
      mime,
      byte_size: size,
      status: 'uploading',
      bucket_id: field.bucketId,
      target_file_id: field.replacementAssetId,
      created_at: now,
    });
    return { fileId, uploadUrl: uploadUrlFor(services, slotId) };
  });
}

/** Safe to repeat. */
export async function confirmUpload(services: Services, name: SubmissionName, fileId: string): Promise<void> {
  const { form, files } = await getSubmission(services, services.db.read, name);
  const file = getFile(files, fileId);
  if (file.status !== 'uploading') return;
  const arrival =
    (await inspectSlot(services, file.slot_id, file.filename)) ??
    fail(422, 'The uploaded file is missing, or does not have the declared size');
  requireAccepted(getField(form, file.field_id).acceptedTypes, arrival);

  await services.db.write(async (tx) => {
    if (getFile((await lockSubmission(services, tx, name)).files, fileId).status !== 'uploading') return;
    await submitCandidate(services, tx, form.workspace_id, arrival);
    await tx
      .updateTable('form_files')
      .set({ status: 'submitted', mime: arrival.mime })
      .where('id', '=', file.id)
      .execute();
  });
}
