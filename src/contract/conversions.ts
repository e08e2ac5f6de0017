import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, flag, id, items, timestamp } from './common.js';
import { conversionCategories } from './conversion-formats.js';
import { operation } from './operation.js';

export const finalConversionStatuses = ['complete', 'failed', 'cancelled', 'expired'] as const;
export const conversionStatus = z.enum(['created', 'uploaded', 'queued', 'processing', ...finalConversionStatuses]);
export type ConversionStatus = z.output<typeof conversionStatus>;

export const conversionEfforts = ['fast', 'balanced', 'maximum'] as const;
export interface ConversionOptions {
  width?: number;
  height?: number;
  quality?: number;
  fps?: number;
  background?: string;
  effort?: (typeof conversionEfforts)[number];
  /** Of text, CSV and HTML, and of the names in an archive: a label such as `windows-1251` or `shift_jis`. */
  encoding?: string;
  /** The one character that parts the cells of a CSV source. */
  delimiter?: string;
  /** The name of the sheet to write as CSV. */
  sheet?: string;
}

export type WarningCode = 'content_left_out' | 'approximated' | 'missing_glyphs' | 'encoding_assumed';
export interface ConversionWarning {
  code: WarningCode;
  message: string;
}

const failure = z.object({ code: z.string(), message: z.string() }).nullable();

export const conversion = z.object({
  id,
  status: conversionStatus,
  category: z.enum(conversionCategories),
  inputFormat: z.string(),
  outputFormat: z.string(),
  sourceName: z.string(),
  sourceBytes: z.int(),
  outputName: z.string().nullable(),
  outputBytes: z.int().nullable(),
  outputMime: z.string().nullable(),
  progress: z.int().min(0).max(100),
  stage: z.string(),
  stageDetail: z.string(),
  serviceTier: z.enum(['anonymous', 'member', 'priority']),
  timings: z.object({ queueMs: z.int().optional(), engineMs: z.int().optional(), totalMs: z.int().optional() }),
  error: failure,
  warnings: z
    .array(z.object({ code: z.string(), message: z.string() }))
    .describe('What a complete result lacks: `content_left_out`, `approximated`, `missing_glyphs`, `encoding_assumed`'),
  expiresAt: timestamp,
  savedAssetId: id.nullable(),
  saveUploadSessionId: id.nullable(),
  saveError: failure.describe('Why the last save was refused. It may be tried again.'),
  registered: z.boolean(),
  createdAt: timestamp,
});
export type Conversion = z.output<typeof conversion>;

export const newConversion = conversion.extend({
  uploadUrl: z.string().optional().describe('Absent when the source is a stored file'),
  accessToken: z.string().optional().describe('For anonymous callers, to send as `X-Conversion-Token`'),
});
export type NewConversion = z.output<typeof newConversion>;

export const conversionRequest = z.object({
  inputFormat: z.string().min(1).max(32),
  outputFormat: z.string().min(1).max(32),
  filename: z.string().max(512).nullish().describe('Required without `sourceAssetId`'),
  size: z.int().min(1).nullish().describe('Required without `sourceAssetId`: the exact number of bytes'),
  contentType: z.string().max(255).nullish(),
  sourceAssetId: id.nullish(),
  sourceVersion: z.int().nullish(),
  options: z
    .record(z.string(), z.unknown())
    .nullish()
    .describe(
      'Any of `width`, `height`, `quality`, `fps`, `background`, `effort`, `encoding`, `delimiter` and `sheet`',
    ),
});
export type ConversionRequest = z.output<typeof conversionRequest>;

const callerLimits = z.object({
  plan: z.string(),
  concurrency: z.int(),
  maxBytes: z.int(),
  videoMaxBytes: z.int(),
  monthlyUnits: z.int().nullable(),
  dailyJobs: z.int().nullable(),
  retentionHours: z.number(),
  videoMaxDurationSeconds: z.int(),
  videoMaxWidth: z.int(),
  videoMaxHeight: z.int(),
  videoConcurrency: z.int(),
  videoMonthlyUnits: z.int().nullable(),
});
export type ConversionLimits = z.output<typeof callerLimits>;

export const conversionCatalog = z.object({
  groups: z.array(
    z.object({
      id: z.enum(conversionCategories),
      label: z.string(),
      engine: z.string(),
      inputs: z.array(z.string()),
      outputs: z.array(z.string()),
      weight: z.int(),
      anonymous: z.boolean().describe('Whether callers without credentials may use the group'),
    }),
  ),
  retentionHours: z.number(),
  anonymous: callerLimits,
  registered: callerLimits,
  plans: z.record(z.string(), callerLimits.extend({ priorityQueue: z.boolean() })),
});
export type ConversionCatalog = z.output<typeof conversionCatalog>;

export const conversionDownload = z.object({ url: z.string(), filename: z.string(), expiresIn: z.int() });
export type ConversionDownload = z.output<typeof conversionDownload>;

export const conversionSource = z.object({
  assetId: id,
  name: z.string(),
  size: z.int(),
  contentType: z.string(),
  version: z.int(),
  bucketId: id,
  bucketName: z.string(),
  path: z.string(),
  modifiedAt: timestamp,
});
export type ConversionSource = z.output<typeof conversionSource>;

export const conversionArchiveRequest = z.object({
  format: z.enum(['zip', 'tar.gz']).default('zip'),
  items: z
    .array(z.object({ id, token: z.string().max(200).nullish() }))
    .min(2)
    .max(25),
});
export type ConversionArchiveRequest = z.output<typeof conversionArchiveRequest>;

export const saveConversionRequest = z.object({
  bucketId: id,
  path: z.string().max(1024).default(''),
  filename: z.string().min(1).max(512).nullish(),
});
export type SaveConversionRequest = z.output<typeof saveConversionRequest>;

const mayRead = { kind: 'optional', permission: 'assets:read' } as const;
const mayRun = { kind: 'optional', permission: 'conversions:run' } as const;
const headers = { 'X-Conversion-Token': 'The `accessToken` of an anonymous job.' };
const jobErrors = {
  403: 'The job belongs to another person or key, or the token is wrong.',
  404: 'There is no such job.',
  410: 'The job has expired.',
};
const incomplete = { ...jobErrors, 409: 'The job is not complete.' };

export const conversionOperations = {
  getConversionCatalog: operation({
    method: 'GET',
    path: '/api/conversions/catalog',
    summary: 'List the formats that this server converts, and the limits',
    access: access.public,
    response: conversionCatalog,
  }),
  createConversion: operation({
    method: 'POST',
    path: '/api/conversions',
    summary: 'Create a conversion job',
    description:
      'PUT the source to `uploadUrl` as `application/octet-stream` and start the job, or name a stored file.',
    access: mayRun,
    scope: 'assets:write',
    cost: 'expensive',
    body: conversionRequest,
    response: newConversion,
    errors: {
      404: 'There is no such file or revision.',
      409: 'The stored file is encrypted or has not passed its scan.',
      413: '`conversion_size_limit` or `video_size_limit`.',
      422: 'The pair of formats or an option is not valid, or `filename` or `size` is missing.',
      429: 'A limit on jobs at once, on jobs a day or on monthly units is reached.',
      503: 'The engine for this pair is not available.',
      507: 'The disk is full.',
    },
  }),
  uploadConversionSource: operation({
    method: 'PUT',
    path: '/api/conversions/{job_id}/upload',
    summary: "Send a job's source through the API",
    access: mayRun,
    scope: 'assets:write',
    cost: 'expensive',
    headers,
    body: 'bytes',
    response: conversion,
    errors: { ...jobErrors, 409: 'The job no longer takes bytes.' },
  }),
  startConversion: operation({
    method: 'POST',
    path: '/api/conversions/{job_id}/start',
    summary: 'Queue a job whose source is uploaded',
    access: mayRun,
    scope: 'assets:write',
    cost: 'expensive',
    headers,
    status: 202,
    response: conversion,
    errors: { ...jobErrors, 400: 'The source has not been uploaded.', 409: 'The job has failed or been cancelled.' },
  }),
  getConversion: operation({
    method: 'GET',
    path: '/api/conversions/{job_id}',
    summary: 'Read a job',
    access: mayRead,
    scope: 'assets:read',
    cost: 'read',
    headers,
    response: conversion,
    errors: jobErrors,
  }),
  getConversionDownload: operation({
    method: 'GET',
    path: '/api/conversions/{job_id}/download',
    summary: "Get a short-lived URL for a job's result",
    access: mayRead,
    scope: 'assets:read',
    cost: 'download',
    headers,
    response: conversionDownload,
    errors: incomplete,
  }),
  archiveConversions: operation({
    method: 'POST',
    path: '/api/conversions/archive',
    summary: 'Get several results as one archive',
    access: mayRun,
    scope: 'assets:write',
    cost: 'expensive',
    body: conversionArchiveRequest,
    response: conversionDownload,
    errors: { ...incomplete, 413: 'Together the results exceed 1 GB.' },
  }),
  saveConversion: operation({
    method: 'POST',
    path: '/api/conversions/{job_id}/save',
    summary: 'Save a result into a bucket',
    description: 'With its token, this also claims an anonymous job. Read the job until `savedAssetId` is set.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    headers,
    body: saveConversionRequest,
    status: 202,
    response: conversion,
    errors: { ...incomplete, 413: 'The result exceeds an upload or storage limit.', 422: 'The path is not valid.' },
  }),
  cancelConversion: operation({
    method: 'DELETE',
    path: '/api/conversions/{job_id}',
    summary: 'Cancel a job, or remove a finished one',
    access: mayRun,
    scope: 'assets:write',
    cost: 'expensive',
    headers,
    response: flag('cancelled'),
    errors: jobErrors,
  }),
  listRecentConversions: operation({
    method: 'GET',
    path: '/api/conversions/recent',
    summary: "List the caller's jobs, newest first",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ limit: clampedInteger(1, 100, 50) }),
    response: items(conversion),
  }),
  listConversionSources: operation({
    method: 'GET',
    path: '/api/conversions/sources',
    summary: 'List the stored files that can be converted',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({
      q: z.string().max(200).optional(),
      limit: clampedInteger(1, 50, 25),
      cursor: z.string().max(200).optional(),
    }),
    response: items(conversionSource).extend({ nextCursor: z.string().nullable() }),
  }),
};
