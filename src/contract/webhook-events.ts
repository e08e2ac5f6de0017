import { z } from 'zod';
import { id } from './common.js';
import type { EventType } from './events.js';
import { visibility } from './files.js';

const event = <Type extends EventType, Data extends z.ZodType>(type: Type, description: string, data: Data) =>
  z
    .object({
      id: z.string().describe('The same on every retry'),
      type: z.literal(type),
      createdAt: z.iso.datetime(),
      data,
    })
    .describe(description);

const published = z.object({
  action: z.enum(['asset.object_version_create', 'bucket.object_replace', 'asset.commit', 'asset.revision_promote']),
  assetId: id.describe('For `bucket.object_replace` this is the bucket; the file is in `metadata.objectAssetId`'),
  success: z.literal(true),
  metadata: z.looseObject({ version: z.int(), key: z.string().optional(), objectAssetId: id.optional() }),
});

const file = z.object({ assetId: id, bucketId: id, key: z.string() });

const scanned = z.object({
  assetId: id,
  revision: z.int(),
  revisionId: id,
  status: z.enum(['clean', 'infected', 'error']),
});

const blockedBeforeCommit = z.object({
  action: z.literal('asset.scan_infected'),
  assetId: id.describe('The bucket, since no revision was made'),
  success: z.literal(true),
  metadata: z.looseObject({ sig: z.string() }),
});

/** What a generic webhook endpoint receives. */
export const webhookEvents = {
  'asset.revision.published': event('asset.revision.published', 'A revision became the current one', published),
  'asset.deleted': event(
    'asset.deleted',
    'A file went to the trash, or was deleted for good',
    file.extend({ trashed: z.boolean().describe('False if it is gone for good, from the trash or without it') }),
  ),
  'asset.restored': event('asset.restored', 'A file came back from the trash', file),
  'asset.moved': event(
    'asset.moved',
    'A file got another key or bucket',
    file.extend({ previousBucketId: id, previousKey: z.string() }),
  ),
  'asset.visibility.changed': event(
    'asset.visibility.changed',
    "A file's own visibility changed",
    file.extend({ visibility, previousVisibility: visibility }),
  ),
  'asset.scan.completed': event(
    'asset.scan.completed',
    'A malware scan ended',
    z.union([scanned, blockedBeforeCommit]),
  ),
  'asset.delivery.threshold': event(
    'asset.delivery.threshold',
    "Delivery passed 50, 80 or 100 percent of the period's allowance",
    z.object({
      resource: z.literal('delivery_bytes'),
      threshold: z.literal([50, 80, 100]),
      usage: z.int(),
      limit: z.int(),
      periodStart: z.string(),
      periodEnd: z.string(),
    }),
  ),
  'migration.completed': event(
    'migration.completed',
    'Every file of a bulk migration is final',
    z.object({
      migrationId: id,
      uploadBatchId: id,
      status: z.enum(['complete', 'partial']),
      completedFiles: z.int(),
      failedFiles: z.int(),
    }),
  ),
  'request.submitted': event(
    'request.submitted',
    'Someone submitted a request form',
    z.object({ formId: id, submissionId: id, fileCount: z.int() }),
  ),
} satisfies Record<EventType, z.ZodType>;

export type WebhookEvent = z.output<(typeof webhookEvents)[EventType]>;
