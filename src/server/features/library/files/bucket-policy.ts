import { fail } from '../../../http/errors.js';
import { isTypeMismatch, unknownType } from '../../../platform/file-types/index.js';
import { MiB } from '../../../platform/sizes.js';
import { type BucketRow, bucketSettingsOf } from '../buckets/index.js';

const refuse = (status: 413 | 415, message: string): never => fail(status, { code: 'policy', message });

/** Rules as people type them: in any case, with stray spaces or empty entries. */
const tidy = (rules: string[] = [], noise: RegExp): string[] =>
  rules.map((rule) => rule.trim().toLowerCase().replace(noise, '')).filter((rule) => rule !== '');

export function requireAllowedSize(bucket: BucketRow, size: number): void {
  const limit = bucketSettingsOf(bucket).max_upload_mb;
  if (limit && size > limit * MiB) refuse(413, `File too large for bucket policy: ${size} bytes, over ${limit} MiB`);
}

/** `name` may be a whole key. */
export function requireAllowedName(bucket: BucketRow, name: string): void {
  const extensions = tidy(bucketSettingsOf(bucket).allowed_extensions, /^\*?\./);
  if (extensions.length === 0 || extensions.some((extension) => name.toLowerCase().endsWith(`.${extension}`))) return;
  refuse(415, `File extension not allowed by bucket policy, which takes ${extensions.join(', ')}`);
}

export function requireAllowedType(bucket: BucketRow, detected: string, declared: string): void {
  const { allowed_mime_prefixes, block_mime_mismatch = true } = bucketSettingsOf(bucket);
  const prefixes = tidy(allowed_mime_prefixes, /\*$/).map((prefix) => (prefix === '*/' ? '' : prefix));
  if (prefixes.length > 0 && !prefixes.some((prefix) => detected.startsWith(prefix))) {
    refuse(415, `File type not allowed by bucket policy: ${detected}`);
  }
  if (block_mime_mismatch && isTypeMismatch(declared, detected)) {
    refuse(415, `File content does not match its type: declared as ${declared}, but it is ${detected}`);
  }
}

/** For bytes whose type is known, because they were taken into another bucket. */
export function requireAllowedBytes(bucket: BucketRow, mime: string, size: number): void {
  requireAllowedSize(bucket, size);
  requireAllowedType(bucket, mime, unknownType);
}
