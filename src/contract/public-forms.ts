import { z } from 'zod';
import { access } from './access.js';
import { flag, id, timestamp } from './common.js';
import { fileHeadLength } from './file-head.js';
import { declaredType } from './inbox.js';
import { operation } from './operation.js';
import { publicRequestedFile } from './request-forms.js';

const publicForm = z.object({
  id,
  name: z.string(),
  instructions: z.string().nullable(),
  expiresAt: timestamp,
  workspaceName: z.string(),
  files: z.array(publicRequestedFile),
});
export type PublicForm = z.output<typeof publicForm>;

const respondent = z.object({
  name: z.string().max(200).nullish(),
  email: z
    .string()
    .trim()
    .max(320)
    .regex(/^([^\s@]+@[^\s@]+)?$/, 'must be an email address')
    .nullish(),
});
export type Respondent = z.output<typeof respondent>;

const formUpload = z.object({
  fieldId: id,
  filename: z.string().min(1).max(512),
  mime: declaredType,
  size: z.int().min(1),
});
export type FormUpload = z.output<typeof formUpload>;

const fileToCheck = formUpload.extend({
  head: z
    .base64()
    .max(Math.ceil(fileHeadLength / 3) * 4)
    .optional()
    .describe('The first 16 KiB, to have the type of the content checked too'),
});
export type FileToCheck = z.output<typeof fileToCheck>;

const submissionState = z.object({
  name: z.string().nullable(),
  email: z.string().nullable(),
  isFinished: z.boolean(),
  files: z.array(z.object({ fieldId: id, filename: z.string() })).describe('Those that are confirmed'),
});
export type SubmissionState = z.output<typeof submissionState>;

const form = '/api/public/request-forms/{token}';
const submission = `${form}/submissions/{submission_id}` as const;
const refusals = (limit: string) => ({
  404: 'The token, or something that the request names, is not known.',
  410: 'The form has expired or was revoked.',
  429: `More than ${limit} from one address, or the plan's own figure.`,
});

export const publicFormOperations = {
  getPublicForm: operation({
    method: 'GET',
    path: form,
    summary: 'Read a request form by its link',
    access: access.public,
    response: publicForm,
    errors: refusals('120 a minute'),
  }),
  checkFormFiles: operation({
    method: 'POST',
    path: `${form}/check`,
    summary: 'Ask which files would be refused by name, type or size, without sending any',
    access: access.public,
    body: z.object({ files: z.array(fileToCheck).max(25) }),
    response: z.object({ refusals: z.array(z.object({ fieldId: id, message: z.string() })) }),
    errors: refusals('120 reads a minute'),
  }),
  startFormSubmission: operation({
    method: 'POST',
    path: `${form}/submissions`,
    summary: 'Start answering a form',
    access: access.public,
    body: respondent,
    status: 201,
    response: z.object({ id }),
    errors: refusals('20 an hour'),
  }),
  getFormSubmission: operation({
    method: 'GET',
    path: submission,
    summary: 'Find out what has arrived of a submission',
    access: access.public,
    response: submissionState,
    errors: refusals('120 reads a minute'),
  }),
  startFormUpload: operation({
    method: 'POST',
    path: `${submission}/uploads`,
    summary: 'Get a URL for the bytes of a requested file',
    description: 'PUT them as `application/octet-stream` within 15 minutes, then confirm the file.',
    access: access.public,
    body: formUpload,
    response: z.object({ fileId: id, uploadUrl: z.string() }),
    errors: {
      ...refusals('60 an hour'),
      409: 'The file is already confirmed, or the submission is finished.',
      413: 'Above `maxBytes` or the limit of the bucket, `upload_size_limit`, or `temporary_intake_storage_limit`.',
      415: 'The form or the bucket does not accept the type.',
      422: 'The file name is not valid.',
      507: 'The disk is full.',
    },
  }),
  confirmFormUpload: operation({
    method: 'POST',
    path: `${submission}/uploads/complete`,
    summary: 'Confirm that a file is uploaded',
    access: access.public,
    body: z.object({ fileId: id }),
    response: flag('complete'),
    errors: {
      ...refusals('60 an hour'),
      413: 'The size limit of the bucket is exceeded.',
      415: 'The bytes are of a type that is not accepted.',
      422: 'The declared number of bytes has not arrived.',
    },
  }),
  finishFormSubmission: operation({
    method: 'POST',
    path: `${submission}/complete`,
    summary: 'Finish a submission',
    access: access.public,
    response: flag('complete'),
    errors: { ...refusals('30 an hour'), 422: 'A required file is missing.' },
  }),
};
