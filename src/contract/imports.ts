import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, id, items, timestamp } from './common.js';
import { importFileStatuses, importStatuses, maxImportUrls } from './import-terms.js';
import { operation } from './operation.js';
import { mapNotes, mapQuery, redirectMap } from './redirect-maps.js';

const address = z.string().trim().max(2048);
const credential = (maxLength = 256) =>
  z
    .string()
    .trim()
    .max(maxLength)
    .regex(/^[\x20-\x7e]+$/, 'must be given, and hold no special characters');

const urlsSource = z.strictObject({
  type: z.literal('urls'),
  urls: z.array(z.string().trim().max(8192)).min(1).max(maxImportUrls),
});

const s3Credentials = z.object({
  accessKeyId: credential(),
  secretAccessKey: credential(),
  sessionToken: credential(4096).optional(),
});

const s3Place = z.object({
  type: z.literal('s3'),
  endpoint: address.optional().describe("Amazon's unless given"),
  region: z
    .string()
    .trim()
    .regex(/^[\w-]{1,64}$/, 'must be a name such as us-east-1')
    .default('us-east-1'),
  bucket: z
    .string()
    .trim()
    .regex(/^\w[\w. -]{0,254}$/, "must be a bucket's name, without a slash"),
  prefix: z.string().max(1024).default('').describe('Only keys that begin with this. They keep it.'),
  publicUrl: address.optional().describe("What stands before the key in today's links, for the map"),
});

const cloudinaryCredentials = z.object({ apiKey: credential(), apiSecret: credential() });

const cloudinaryPlace = z.object({
  type: z.literal('cloudinary'),
  cloudName: z
    .string()
    .trim()
    .regex(/^[\w-]{1,128}$/, 'must be letters, digits, hyphens and underscores'),
  apiUrl: address.optional().describe('In place of https://api.cloudinary.com, as for the EU or Asia'),
});

export const importSource = z.discriminatedUnion('type', [
  urlsSource,
  z.strictObject({ ...s3Place.shape, ...s3Credentials.shape }),
  z.strictObject({ ...cloudinaryPlace.shape, ...cloudinaryCredentials.shape }),
]);
export type ImportSource = z.output<typeof importSource>;

/** A source without its credentials. */
export const sourceSummary = z.discriminatedUnion('type', [
  z.object({ type: z.literal('urls') }),
  s3Place,
  cloudinaryPlace,
]);
export type SourceSummary = z.output<typeof sourceSummary>;

export const importRequest = z.strictObject({
  bucketId: id,
  path: z.string().max(512).default('').describe("The folder that the source's own folders go under"),
  source: importSource,
  dryRun: z.boolean().default(false).describe('Reports what would happen, and stores nothing'),
  restoreTrashed: z.boolean().default(false).describe('Takes files of an earlier run out of the trash'),
});
export type ImportRequest = z.output<typeof importRequest>;

const retryRequest = z.strictObject({
  source: z
    .looseObject({ ...s3Credentials.shape, ...cloudinaryCredentials.shape })
    .partial()
    .default({})
    .describe('The credentials, which the server has dropped. Any other field must be as it was.'),
});
export type ImportRetry = z.output<typeof retryRequest>;

export const importRun = z.object({
  id,
  bucketId: id,
  path: z.string(),
  source: sourceSummary,
  dryRun: z.boolean(),
  status: z.enum(importStatuses).describe('`partial` if some files failed, `failed` if all did or the source refused'),
  isListed: z.boolean().describe('False while the totals are still growing'),
  counts: z.object({
    total: z.int(),
    pending: z.int(),
    imported: z.int().describe('New files'),
    updated: z.int().describe('Changed at the source, and now a new revision'),
    unchanged: z.int(),
    skipped: z.int().describe('Left alone: edited or trashed here, or another file has the key'),
    failed: z.int(),
  }),
  bytes: z.object({
    total: z.int().describe('Of the files whose size is known'),
    done: z.int(),
    fetched: z.int().describe('Read from the source; in a dry run, what would be'),
  }),
  waiting: z.object({ until: timestamp, reason: z.string() }).nullable().describe('Set while the source is busy'),
  error: z.string().nullable(),
  createdAt: timestamp,
  finishedAt: timestamp.nullable(),
});
export type Import = z.output<typeof importRun>;

export const importFile = z.object({
  originalUrl: z.string(),
  status: z.enum(importFileStatuses),
  reason: z.string().nullable().describe('Why it failed or was skipped, or what of it was not kept'),
  size: z.int().nullable(),
  assetId: id.nullable(),
  key: z.string().nullable(),
  newUrl: z.string().nullable(),
  isTrashed: z.boolean(),
});
export type ImportFile = z.output<typeof importFile>;

const filesQuery = z.object({
  status: z.enum(importFileStatuses).optional(),
  limit: clampedInteger(1, 1000, 100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/)
    .optional(),
});
export type ImportFilesQuery = z.output<typeof filesQuery>;

const reads = { access: access.readAssets, scope: 'assets:read', cost: 'read' } as const;
const writes = { access: access.writeAssets, scope: 'assets:write', cost: 'write' } as const;
const unknown = { 404: 'There is no such import.' };
const tooManyRules = { 422: "The map has too many rules for a web server's format." };

export const importOperations = {
  createImport: operation({
    method: 'POST',
    path: '/api/imports',
    summary: 'Fetch the files of an S3 bucket, a Cloudinary account or a list of URLs',
    description: 'Running it again fetches only what has changed, and deletes nothing.',
    ...writes,
    cost: 'expensive',
    body: importRequest,
    maxBodyBytes: 4 * 2 ** 20,
    status: 202,
    response: importRun,
    errors: {
      404: 'There is no such bucket.',
      409: 'Too many imports are waiting.',
      422: "The path is invalid, or the source's address may not be reached.",
    },
  }),
  listImports: operation({
    method: 'GET',
    path: '/api/imports',
    summary: 'List the 100 most recent imports',
    ...reads,
    response: items(importRun),
  }),
  getImport: operation({
    method: 'GET',
    path: '/api/imports/{import_id}',
    summary: "Read an import's progress",
    ...reads,
    response: importRun,
    errors: unknown,
  }),
  listImportFiles: operation({
    method: 'GET',
    path: '/api/imports/{import_id}/files',
    summary: "List an import's files, and what became of each",
    ...reads,
    query: filesQuery,
    response: items(importFile).extend({ nextCursor: z.string().nullable() }),
    errors: unknown,
  }),
  cancelImport: operation({
    method: 'POST',
    path: '/api/imports/{import_id}/cancel',
    summary: 'Stop an import',
    description: 'Files that are already imported stay.',
    ...writes,
    response: importRun,
    errors: { ...unknown, 409: 'It has already ended.' },
  }),
  retryImport: operation({
    method: 'POST',
    path: '/api/imports/{import_id}/retry',
    summary: 'Go on with the files that failed or were not reached',
    ...writes,
    cost: 'expensive',
    body: retryRequest,
    status: 202,
    response: importRun,
    errors: {
      ...unknown,
      409: 'It is under way or complete, or too many imports are waiting.',
      422: 'The credentials are missing, or the source is another.',
    },
  }),
  getImportMap: operation({
    method: 'GET',
    path: '/api/imports/{import_id}/map',
    summary: 'Download the map from old URLs to new links',
    ...reads,
    query: mapQuery,
    response: redirectMap,
    produces: 'text/plain',
    errors: { ...unknown, ...tooManyRules },
  }),
  getImportMapNotes: operation({
    method: 'GET',
    path: '/api/imports/{import_id}/map/notes',
    summary: "List a map's hosts, and what a format cannot express",
    ...reads,
    query: mapQuery,
    response: mapNotes,
    errors: { ...unknown, ...tooManyRules },
  }),
};
