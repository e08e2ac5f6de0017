import type { FileToCheck, FormUpload } from '../../../../contract/public-forms.js';
import type { RequestedFile } from '../../../../contract/request-forms.js';
import { ApiError, fail } from '../../../http/errors.js';
import { insertRow } from '../../../platform/db/index.js';
import { detectTypeByStart } from '../../../platform/file-types/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { uploadUrlFor } from '../../library/uploads/index.js';
import {
  findTargetBucket,
  inspectSlot,
  readFilename,
  requireAccepted,
  requireAtMost,
  requireFits,
  reserveSlot,
  submitCandidate,
} from '../candidates/index.js';
import { attemptTtl, dropAttempts, setActiveUntil } from './attempts.js';
import { fieldsOf } from './queries.js';
import { getByToken, getSubmission, lockSubmission, type SubmissionName } from './submissions.js';
import type { FormFileRow, FormRow } from './tables.js';

const getField = (form: FormRow, id: string) =>
  fieldsOf(form).find((field) => field.id === id.toLowerCase()) ?? fail(404, 'Requested file not found');

const getFile = (files: FormFileRow[], id: string) =>
  files.find((file) => file.id === id.toLowerCase()) ?? fail(404, 'File not found');

/** Refuses a file by what the sender says of it, and returns its tidied name. */
async function checkAnnounced({ db }: Services, field: RequestedFile, { mime, size, ...upload }: FormUpload) {
  const declared = { mime, filename: readFilename(upload.filename), source: 'declared' } as const;
  requireAtMost(field.maxBytes, size);
  requireAccepted(field.acceptedTypes, declared);
  requireFits(await findTargetBucket(db.read, field.replacementAssetId, field.bucketId), size, declared);
  return declared.filename;
}

/** Also refuses a file by its content, where its first bytes tell the type. */
async function checkFile(services: Services, field: RequestedFile, { head = '', ...upload }: FileToCheck) {
  const filename = await checkAnnounced(services, field, upload);
  const { size } = upload;
  const mime = await detectTypeByStart(Buffer.from(head, 'base64'), size, filename);
  if (!mime) return;
  const detected = { mime, filename, source: 'detected' } as const;
  requireAccepted(field.acceptedTypes, detected);
  requireFits(await findTargetBucket(services.db.read, field.replacementAssetId, field.bucketId), size, detected);
}

export async function checkFiles(services: Services, token: string, uploads: FileToCheck[]) {
  const form = await getByToken(services, services.db.read, token);
  const refusals: { fieldId: string; message: string }[] = [];
  for (const upload of uploads) {
    await checkFile(services, getField(form, upload.fieldId), upload).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      refusals.push({ fieldId: upload.fieldId, message: error.message });
    });
  }
  return { refusals };
}

/** For `catch`. The owner may have to change the requested files before a refused sender can go on. */
const unlockFields =
  ({ db }: Services, submissionId: string) =>
  async (error: unknown): Promise<never> => {
    if (error instanceof ApiError) await db.write((tx) => setActiveUntil(tx, submissionId, null));
    throw error;
  };

export async function startUpload(services: Services, name: SubmissionName, upload: FormUpload) {
  const { form, submission } = await getSubmission(services, services.db.read, name);
  return openAttempt(services, name, form, upload).catch(unlockFields(services, submission.id));
}

async function openAttempt(services: Services, name: SubmissionName, form: FormRow, upload: FormUpload) {
  const { db, blobs, clock } = services;
  const { mime, size } = upload;
  const field = getField(form, upload.fieldId);
  const filename = await checkAnnounced(services, field, upload);
  await blobs.requireRoom(size);

  return db.write(async (tx) => {
    const { submission, files, form: current } = await lockSubmission(services, tx, name);
    if (current.fields !== form.fields) fail(409, 'The form has just been changed; try again');
    if (submission.submitted_at !== null) fail(409, 'The submission is already finished');
    if (files.some((file) => file.field_id === field.id && file.status !== 'uploading')) {
      fail(409, `"${field.label}" has already been sent`);
    }
    await dropAttempts(tx, { submissionId: submission.id, fieldId: field.id });
    const fileId = newId();
    const now = clock.now();
    const announced = { size, declaredType: mime, expiresAt: now + attemptTtl };
    const slotId = await reserveSlot(services, tx, submission.workspace_id, announced);
    await setActiveUntil(tx, submission.id, announced.expiresAt);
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

async function inspectAttempt(services: Services, form: FormRow, file: FormFileRow) {
  const arrival =
    (await inspectSlot(services, file.slot_id, file.filename)) ??
    fail(422, 'The uploaded file is missing, or does not have the declared size');
  requireAccepted(getField(form, file.field_id).acceptedTypes, arrival);
  requireFits(
    await findTargetBucket(services.db.read, file.target_file_id, file.bucket_id),
    arrival.blob.size,
    arrival,
  );
  return arrival;
}

/** Safe to repeat. */
export async function confirmUpload(services: Services, name: SubmissionName, fileId: string): Promise<void> {
  const { form, files } = await getSubmission(services, services.db.read, name);
  const file = getFile(files, fileId);
  if (file.status !== 'uploading') return;
  const arrival = await inspectAttempt(services, form, file).catch(unlockFields(services, file.submission_id));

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
