import { z } from 'zod';
import { access } from './access.js';
import { id, items, queryInteger, timestamp } from './common.js';
import { visibility } from './files.js';
import { operation } from './operation.js';

export const analyticsRanges = ['24h', '7d', '30d'] as const;
const range = z.enum(analyticsRanges);
export type AnalyticsRange = z.output<typeof range>;

const rangeParameter = (fallback: AnalyticsRange) => z.string().default(fallback).describe('`24h`, `7d` or `30d`');
const limitParameter = (fallback: number, max: number) => queryInteger.default(fallback).describe(`1 to ${max}`);
const oneFile = id.optional().describe('Count only this file');
const errors = { 422: '`range` or `limit` is out of range.' };

const traffic = z.object({
  requests: z.int(),
  bandwidthBytes: z.int(),
  cacheHitRate: z.number().describe('The percentage of requests that succeeded without a render'),
  errors: z.int(),
  p95Ms: z.number(),
});

export const analyticsSummary = traffic.extend({
  range,
  actionableDeliveryIssues: z.object({ missingFileOrRevision: z.int() }),
  errorRate: z.number(),
  storedBytes: z.int(),
  objectCount: z.int(),
});
export type AnalyticsSummary = z.output<typeof analyticsSummary>;

export const seriesPoint = traffic.extend({ at: timestamp, cacheHits: z.int(), missingFileOrRevision: z.int() });
export type SeriesPoint = z.output<typeof seriesPoint>;

export const topFile = traffic.extend({
  assetId: id,
  bucketId: id.nullable(),
  name: z.string(),
  path: z.string().nullable(),
  visibility,
  missingFileOrRevision: z.int(),
});
export type TopFile = z.output<typeof topFile>;

export const sourceKind = z.enum(['direct', 'search', 'social', 'site', 'tagged', 'preview', 'service']);
export type SourceKind = z.output<typeof sourceKind>;

export const trafficSource = z.object({
  source: z.string(),
  kind: sourceKind,
  requests: z.int(),
  bandwidthBytes: z.int(),
  files: z.int(),
  share: z.number(),
});
export type TrafficSource = z.output<typeof trafficSource>;

export const activityEntry = z.object({
  id,
  title: z.string(),
  action: z.string(),
  assetId: id.nullable(),
  assetName: z.string().nullable(),
  actor: z.literal('You').nullable(),
  actorName: z.string().nullable().describe("The person's name, or else the key's. Null for outsiders and the server."),
  userId: id.nullable(),
  keyId: id.nullable().describe("An API key, or with `userId` that person's S3 key"),
  keyName: z.string().nullable(),
  success: z.boolean(),
  metadata: z.record(z.string(), z.unknown()),
  createdAt: timestamp,
});
export type ActivityEntry = z.output<typeof activityEntry>;

const storedFile = z.object({
  assetId: id,
  name: z.string(),
  path: z.string(),
  currentBytes: z.int(),
  allVersionsBytes: z.int(),
  versionCount: z.int(),
});

export const storageReport = z.object({
  usedBytes: z.int(),
  limitBytes: z.int(),
  remainingBytes: z.int(),
  olderRevisionBytes: z.int().describe('The part of `usedBytes` in revisions that are not current'),
  trashBytes: z.int().describe('The part of `usedBytes` in the trash, which no bucket counts'),
  buckets: z.array(
    z.object({ bucketId: id, name: z.string(), bytes: z.int(), fileCount: z.int(), files: z.array(storedFile) }),
  ),
});
export type StorageReport = z.output<typeof storageReport>;

export const analyticsOperations = {
  getAnalyticsSummary: operation({
    method: 'GET',
    path: '/api/analytics/summary',
    summary: 'Sum up delivery over a period',
    description: '`p95Ms` is the highest of the hourly 95th percentiles.',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({ range: rangeParameter('7d') }),
    response: analyticsSummary,
    errors,
  }),
  getAnalyticsSeries: operation({
    method: 'GET',
    path: '/api/analytics/series',
    summary: 'Delivery by hour or by day, in UTC, with no gaps',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({ range: rangeParameter('7d'), assetId: oneFile }),
    response: z.object({ range, interval: z.enum(['hour', 'day']), points: z.array(seriesPoint) }),
    errors,
  }),
  listTopFiles: operation({
    method: 'GET',
    path: '/api/analytics/objects',
    summary: 'List the most requested files',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({ range: rangeParameter('24h'), limit: limitParameter(25, 25) }),
    response: items(topFile).extend({ range, limit: z.int() }),
    errors,
  }),
  listTrafficSources: operation({
    method: 'GET',
    path: '/api/analytics/sources',
    summary: 'List where requests come from',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({ range: rangeParameter('7d'), assetId: oneFile, limit: limitParameter(10, 50) }),
    response: items(trafficSource).extend({
      range,
      assetId: id.nullable(),
      totalRequests: z.int(),
      sourceCount: z.int(),
    }),
    errors,
  }),
  listActivity: operation({
    method: 'GET',
    path: '/api/analytics/activity',
    summary: 'List what was done in the workspace, newest first',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({
      limit: limitParameter(25, 100),
      before: id.optional().describe('The last `id` of the page before'),
      userId: id.optional().describe('Only what this person did'),
      keyId: id.optional().describe('Only what this API key or S3 key did'),
      assetId: id.optional().describe('Only what was done to this file, or to this bucket itself'),
      action: z.string().max(1000).optional().describe('Only these actions, separated by commas'),
    }),
    response: items(activityEntry),
    errors,
  }),
  getStorageReport: operation({
    method: 'GET',
    path: '/api/analytics/storage',
    summary: 'Show what takes up storage, largest first',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    query: z.object({
      filesPerBucket: queryInteger
        .pipe(z.int().min(0))
        .optional()
        .describe('List only the largest files; all unless given'),
    }),
    response: storageReport,
  }),
};
