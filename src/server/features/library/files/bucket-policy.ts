import { fail } from '../../../http/errors.js';
import { isTypeMismatch, unknownType } from '../../../platform/file-types/index.js';
import { MiB } from '../../../platform/sizes.js';
import { type BucketRow, bucketSettingsOf } from '../buckets/index.js';

const refuse = (status: 413 | 415, message: string): never => fail(status, { code: 'policy', message });

/** Rules as people type them: in any case, with stray spaces or empty entries. */
const tidy = (rules: string[] = [], noise: RegExp): string[] =>
  rules.map((rule) => rule.trim().toLowerCase().replace(noise, '')).filter((rule) => rule !== '');

/** What a bucket takes. An empty list takes everything. */
export function bucketRulesOf(bucket: BucketRow) {
  const settings = bucketSettingsOf(bucket);
  const extensions = tidy(settings.allowed_extensions, /^\*?\./);
  const prefixes = tidy(settings.allowed_mime_prefixes, /\*$/).map((prefix) => (prefix === '*/' ? '' : prefix));
  return {
    maxBytes: settings.max_upload_mb ? settings.max_upload_mb * MiB : Number.POSITIVE_INFINITY,
    extensions,
    prefixes,
    blocksMismatch: settings.block_mime_mismatch ?? true,
    takesName: (name: string) =>
      extensions.length === 0 || extensions.some((extension) => name.toLowerCase().endsWith(`.${extension}`)),
    takesType: (mime: string) => prefixes.length === 0 || prefixes.some((prefix) => mime.startsWith(prefix)),
  };
}

export function requireAllowedSize(bucket: BucketRow, size: number): void {
  const { maxBytes } = bucketRulesOf(bucket);
  if (size > maxBytes) refuse(413, `File too large for bucket policy: ${size} bytes, over ${maxBytes / MiB} MiB`);
}

/** `name` may be a whole key. */
export function requireAllowedName(bucket: BucketRow, name: string): void {
  const { takesName, extensions } = bucketRulesOf(bucket);
  if (!takesName(name))
    refuse(415, `File extension not allowed by bucket policy, which takes ${extensions.join(', ')}`);
}

export function requireAllowedType(bucket: BucketRow, detected: string, declared: string): void {
  const { takesType, blocksMismatch } = bucketRulesOf(bucket);
  if (!takesType(detected)) refuse(415, `File type not allowed by bucket policy: ${detected}`);
  if (blocksMismatch && isTypeMismatch(declared, detected)) {
    refuse(415, `File content does not match its type: declared as ${declared}, but it is ${detected}`);
  }
}

/** For bytes whose type is known, because they were taken into another bucket. */
export function requireAllowedBytes(bucket: BucketRow, mime: string, size: number): void {
  requireAllowedSize(bucket, size);
  requireAllowedType(bucket, mime, unknownType);
}
