import { z } from 'zod';
import { day, hour, minute } from '../platform/clock.js';

export const s3UrlRule = 'must look like s3://bucket/prefix?endpoint=https://…&region=…';

export function isS3Url(text: string): boolean {
  const url = URL.parse(text);
  const endpoint = url?.searchParams.get('endpoint') ?? 'https://amazon';
  return url?.protocol === 's3:' && url.hostname !== '' && url.username === '' && /^https?:\/\/./.test(endpoint);
}

/** Why a text names neither a folder nor an S3 prefix. One letter before a colon is a drive on Windows. */
export function backupPlaceProblem(place: string): string | undefined {
  if (place.startsWith('s3://')) return isS3Url(place) ? undefined : `${s3UrlRule}, with no credentials in it`;
  const scheme = /^[a-z][\w+.@-]+:/i.exec(place)?.[0];
  return scheme && `must be a folder or an s3:// URL, not ${scheme}`;
}

const units: Record<string, number> = { m: minute, h: hour, d: day };

export const backupFields = {
  backupUrl: z
    .string()
    .refine((place) => !backupPlaceProblem(place), { error: ({ input }) => backupPlaceProblem(String(input)) })
    .optional(),
  backupEvery: z
    .string()
    .regex(/^[1-9]\d{0,3}[mhd]$/, 'must be a number of minutes, hours or days, such as 30m, 6h or 1d')
    .transform((text) => Number.parseInt(text, 10) * (units[text.slice(-1)] as number))
    .default(day),
  backupKeep: z.coerce.number('must be a number of snapshots').int().min(1).default(14),
  backupKey: z
    .string()
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, 'must be 64 hex digits; `openssl rand -hex 32` makes one')
    .optional(),
  backupAccessKeyId: z.string().optional(),
  backupSecretAccessKey: z.string().optional(),
};
