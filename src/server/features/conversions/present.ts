import { lookup } from 'mime-types';
import { convertedName } from '../../../contract/conversion-formats.js';
import type { Conversion, ConversionStatus } from '../../../contract/conversions.js';
import { formatTimestamp } from '../../../contract/time.js';
import type { ConversionRow } from './tables.js';

const ownTypes: Record<string, string> = {
  'tar.gz': 'application/gzip',
  azw3: 'application/vnd.amazon.mobi8-ebook',
  mp4: 'video/mp4',
  wav: 'audio/wav',
  aac: 'audio/aac',
  flac: 'audio/flac',
  ico: 'image/x-icon',
};

export const mimeOf = (format: string): string => ownTypes[format] ?? (lookup(format) || 'application/octet-stream');

export const outputNameOf = (job: ConversionRow): string => convertedName(job.source_name, job.output_format);

const stages: Record<ConversionStatus, [stage: string, detail: string]> = {
  created: ['upload', 'Waiting for upload'],
  uploaded: ['upload', 'Uploaded; waiting to be started'],
  queued: ['queued', 'Waiting for a free converter'],
  processing: ['converting', 'Converting'],
  complete: ['complete', 'Ready to download'],
  failed: ['failed', 'The conversion failed'],
  cancelled: ['cancelled', 'Cancelled'],
  expired: ['expired', 'The files have been removed'],
};

function timingsOf({ queued_at, started_at, finished_at }: ConversionRow): Conversion['timings'] {
  if (queued_at === null || started_at === null) return {};
  const queueMs = started_at - queued_at;
  if (finished_at === null) return { queueMs };
  return { queueMs, engineMs: finished_at - started_at, totalMs: finished_at - queued_at };
}

export function toConversion(job: ConversionRow): Conversion {
  const [stage, stageDetail] = stages[job.status];
  const isComplete = job.status === 'complete';
  return {
    id: job.id,
    status: job.status,
    category: job.category,
    inputFormat: job.input_format,
    outputFormat: job.output_format,
    sourceName: job.source_name,
    sourceBytes: job.source_bytes,
    outputName: isComplete ? outputNameOf(job) : null,
    outputBytes: job.output_bytes,
    outputMime: isComplete ? mimeOf(job.output_format) : null,
    progress: job.progress,
    stage,
    stageDetail,
    serviceTier: job.tier,
    timings: timingsOf(job),
    error: job.error_code === null ? null : { code: job.error_code, message: job.error_message ?? '' },
    warnings: JSON.parse(job.warnings ?? '[]'),
    expiresAt: formatTimestamp(job.expires_at),
    savedAssetId: job.saved_file_id,
    saveUploadSessionId: job.save_session_id,
    saveError: JSON.parse(job.save_error ?? 'null'),
    registered: job.owner_id !== null,
    createdAt: formatTimestamp(job.created_at),
  };
}
