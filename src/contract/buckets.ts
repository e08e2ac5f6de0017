import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, flag, id, queryBoolean, timestamp } from './common.js';
import { operation } from './operation.js';

const ruleList = z.array(z.string().max(128)).max(200);

export const bucketSettings = z
  .object({
    default_public: z.boolean(),
    max_upload_mb: z.int().min(1).nullable(),
    allowed_mime_prefixes: ruleList,
    allowed_extensions: ruleList,
    block_mime_mismatch: z.boolean(),
    html_download_only: z.boolean(),
    svg_download_only: z.boolean(),
    pdf_sanitize_enabled: z.boolean(),
    trash_on_delete: z.boolean(),
    protected: z
      .boolean()
      .describe("Deletes go to the trash, and only an owner's or admin's session destroys anything"),
    serve_last_clean: z.boolean(),
    keep_revisions: z.int().min(1).max(100_000).nullable(),
    hide_history: z.boolean(),
    presets_only: z.boolean(),
    public_preset: z.string().min(1).max(64).nullable().describe('The public gets every picture through this preset'),
    video_streaming: z.boolean().describe('Videos are prepared as MP4 and HLS, under `/v/`'),
    path_delivery: z.boolean(),
    s3_public_acls: z.boolean(),
    follow_renames: z.boolean().describe('A copy and a delete through S3 move the file, with its link and revisions'),
    cache_seconds: z.int().min(0).max(31_536_000).nullable(),
  })
  .partial();
export type BucketSettings = z.output<typeof bucketSettings>;

export const bucketSummary = z.object({
  id,
  name: z.string(),
  slug: z.string().nullable(),
  kind: z.literal('bucket'),
  createdAt: timestamp,
  isPrivate: z.boolean(),
  isProtected: z.boolean().describe('The setting `protected`'),
});
export type BucketSummary = z.output<typeof bucketSummary>;

export const bucket = bucketSummary.extend({ settings: bucketSettings.nullable() });
export type Bucket = z.output<typeof bucket>;

export const bucketErrors = { 404: 'There is no such bucket.' };
export const protectedErrors = { 403: '`bucket_protected`' };

export const bucketOperations = {
  listBuckets: operation({
    method: 'GET',
    path: '/api/assets/',
    summary: 'List buckets, newest first',
    description: 'Every page that has items also has a `nextCursor`. Stop at a page shorter than `limit`.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ limit: clampedInteger(1, 100, 20), cursor: z.string().optional() }),
    response: z.object({ items: z.array(bucketSummary), nextCursor: z.string().nullable() }),
  }),
  createBucket: operation({
    method: 'POST',
    path: '/api/assets/',
    summary: 'Create a bucket',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ name: z.string().trim().min(1).max(300), slug: z.string().trim().max(300).nullish() }),
    response: z.object({ id }),
    errors: { 409: 'The slug is taken.' },
  }),
  getBucket: operation({
    method: 'GET',
    path: '/api/assets/{bucket_id}',
    summary: 'Read a bucket and its settings',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: bucket,
    errors: bucketErrors,
  }),
  setBucketPrivacy: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/privacy',
    summary: 'Make a bucket private or public',
    description: 'It governs the files whose visibility is `inherit`.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ is_private: queryBoolean }),
    response: z.object({ id, is_private: z.boolean() }),
    errors: bucketErrors,
  }),
  setBucketSlug: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/slug',
    summary: 'Give a slug to a bucket that has none',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ slug: z.string().trim().min(1).max(300) }),
    response: z.object({ id, slug: z.string() }),
    errors: { ...bucketErrors, 409: 'The slug is taken, or the bucket has another.' },
  }),
  updateBucketSettings: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/settings',
    summary: 'Change bucket settings',
    description: 'Settings left out keep their values, and unknown ones are dropped.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: bucketSettings,
    response: flag('updated').extend({ settings: bucketSettings }),
    errors: { ...bucketErrors, ...protectedErrors },
  }),
  deleteBucket: operation({
    method: 'DELETE',
    path: '/api/assets/{bucket_id}',
    summary: 'Delete a bucket with every file and revision in it',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: flag('deleted'),
    errors: { ...bucketErrors, ...protectedErrors },
  }),
};
