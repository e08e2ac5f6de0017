import { z } from 'zod';
import { access } from './access.js';
import { flag, id, timestamp } from './common.js';
import { candidatePreview, openingErrors, typeRules } from './inbox.js';
import { operation } from './operation.js';
import { instant, publication, timing } from './schedules.js';

export const publicRequestedFile = z.object({
  id,
  label: z.string(),
  description: z.string().nullable(),
  required: z.boolean(),
  acceptedTypes: typeRules,
  maxBytes: z.int(),
});
export type PublicRequestedFile = z.output<typeof publicRequestedFile>;

const requestedFile = publicRequestedFile.extend({ bucketId: id, replacementAssetId: id.nullable() });
export type RequestedFile = z.output<typeof requestedFile>;

const requestForm = z.object({
  id,
  name: z.string(),
  instructions: z.string().nullable(),
  expiresAt: timestamp,
  revokedAt: timestamp.nullable(),
  submissionCount: z.int().describe('Finished submissions'),
  filesLocked: z.boolean().describe('True once a file has been received, and while someone is sending one'),
  publicPath: z.string(),
  files: z.array(requestedFile),
  createdAt: timestamp,
});
export type RequestForm = z.output<typeof requestForm>;

const requestFormInput = z.object({
  name: z.string().trim().min(1).max(200),
  instructions: z.string().max(5000).nullish(),
  expiresAt: instant,
  files: z
    .array(
      z.object({
        id: id.nullish().describe('Of a requested file that an update keeps'),
        label: z.string().trim().min(1).max(200),
        description: z.string().max(2000).nullish(),
        required: z.boolean().default(true),
        acceptedTypes: typeRules.max(20).default([]),
        maxBytes: z.int().min(1),
        bucketId: id,
        replacementAssetId: id.nullish(),
      }),
    )
    .min(1)
    .max(25),
});
export type RequestFormInput = z.output<typeof requestFormInput>;

const submittedFile = z.object({
  id,
  fieldId: id,
  label: z.string(),
  filename: z.string(),
  mime: z.string(),
  byteSize: z.int(),
  status: z.enum(['uploading', 'submitted', 'approved', 'rejected']),
  assetId: id.nullable(),
  publication,
  note: z.string().nullable().describe("The reviewer's"),
});
export type SubmittedFile = z.output<typeof submittedFile>;

const formSubmission = z.object({
  id,
  formId: id,
  formName: z.string(),
  respondentName: z.string().nullable(),
  respondentEmail: z.string().nullable(),
  status: z.enum(['draft', 'submitted']),
  submittedAt: timestamp.nullable(),
  files: z.array(submittedFile),
});
export type FormSubmission = z.output<typeof formSubmission>;

const fileDecision = timing.extend({
  action: z.enum(['approve', 'reject', 'assign']),
  bucketId: id.nullish(),
  replacementAssetId: id.nullish(),
  note: z.string().max(2000).nullish(),
});
export type FileDecision = z.output<typeof fileDecision>;

const forms = '/api/request-forms';
const unknown = { 404: 'The workspace has no such form.' };
const inputErrors = {
  413: "A `maxBytes` is above the plan's upload limit.",
  422: "The expiry is not within the coming year, a type rule is not valid, or a bucket or file is not the workspace's.",
};

export const requestFormOperations = {
  createRequestForm: operation({
    method: 'POST',
    path: forms,
    summary: 'Make a link that collects several files from outsiders',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: requestFormInput,
    status: 201,
    response: z.object({ id, token: z.string(), publicPath: z.string() }),
    errors: { ...inputErrors, 409: '`feature_limit_reached`.' },
  }),
  listRequestForms: operation({
    method: 'GET',
    path: forms,
    summary: 'List request forms, newest first',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(requestForm),
  }),
  updateRequestForm: operation({
    method: 'PUT',
    path: `${forms}/{form_id}`,
    summary: 'Change a request form',
    description: 'A new `expiresAt` opens an expired form again, under the same link.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: requestFormInput,
    response: requestForm,
    errors: {
      ...unknown,
      ...inputErrors,
      409: 'The form was revoked, its files are locked, or `feature_limit_reached`.',
    },
  }),
  rotateRequestForm: operation({
    method: 'POST',
    path: `${forms}/{form_id}/rotate`,
    summary: 'Give a form a new link, ending the old one',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: z.object({ publicPath: z.string() }),
    errors: { ...unknown, 409: 'The form has expired or was revoked.' },
  }),
  revokeRequestForm: operation({
    method: 'DELETE',
    path: `${forms}/{form_id}`,
    summary: "Close a form's link, keeping what was submitted",
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: flag('revoked'),
    errors: unknown,
  }),
  listFormSubmissions: operation({
    method: 'GET',
    path: `${forms}/submissions`,
    summary: 'List the 200 newest submissions',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(formSubmission),
  }),
  previewFormFile: operation({
    method: 'GET',
    path: `${forms}/files/{file_id}/preview`,
    summary: 'Get a five-minute URL that shows a submitted file',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: candidatePreview,
    errors: openingErrors,
  }),
  downloadFormFile: operation({
    method: 'GET',
    path: `${forms}/files/{file_id}/download`,
    summary: 'Get a five-minute URL that downloads a submitted file',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'download',
    response: z.object({ url: z.string() }),
    errors: openingErrors,
  }),
  decideFormFile: operation({
    method: 'POST',
    path: `${forms}/files/{file_id}/decision`,
    summary: 'Approve or reject a submitted file, or change its bucket',
    description: '`publishAt` and `rollbackAt` apply to an approval that replaces a file.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: fileDecision,
    response: z.union([
      z.object({ status: z.enum(['approved', 'rejected']), assetId: id.nullable() }),
      flag('assigned'),
    ]),
    errors: {
      404: 'The workspace has no such file.',
      409: 'The file does not await a decision, or `scan_incomplete`.',
      413: 'The size limit of the bucket is exceeded.',
      415: 'The bucket does not allow the type, or the bytes contradict the declared one.',
      422: 'The bucket, the file to replace or the schedule is not valid, or `malware_detected`.',
    },
  }),
};
