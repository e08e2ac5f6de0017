import type { LifecycleRule, S3Tag } from '../../../../contract/s3-buckets.js';
import { day } from '../../../platform/clock.js';
import type { S3Bucket } from '../config/bucket-config.js';

export interface Candidate {
  key: string;
  size: number;
  tags: S3Tag[];
  modifiedAt: number;
}

export const activeRules = ({ config }: S3Bucket): LifecycleRule[] =>
  config.lifecycle?.filter((rule) => rule.enabled) ?? [];

export const erasesVersions = (rule: LifecycleRule): boolean =>
  rule.noncurrentDays !== null || rule.noncurrentKept !== null;

/** As on Amazon, a period runs on to the next midnight in UTC. */
export const dueAfter = (start: number, days: number): number => (Math.ceil(start / day) + days) * day;

export const covers = ({ prefix, tags, largerThan, smallerThan }: LifecycleRule, object: Candidate): boolean =>
  object.key.startsWith(prefix) &&
  object.size > (largerThan ?? -1) &&
  object.size < (smallerThan ?? Number.POSITIVE_INFINITY) &&
  tags.every(({ key, value }) => object.tags.some((tag) => tag.key === key && tag.value === value));

/** When the current object at a key expires, and by which rule. */
export function expiryOf(rules: LifecycleRule[], object: Candidate): { at: number; ruleId: string } | undefined {
  let first: { at: number; ruleId: string } | undefined;
  for (const rule of rules) {
    const { expireAfterDays: days, expireOn: date } = rule;
    const at = days ? dueAfter(object.modifiedAt, days) : date ? Date.parse(date) : undefined;
    if (at !== undefined && at < (first?.at ?? Number.POSITIVE_INFINITY) && covers(rule, object))
      first = { at, ruleId: rule.id };
  }
  return first;
}

export function expirationHeader(bucket: S3Bucket, object: Candidate): string[] {
  const expiry = bucket.config.lifecycle && expiryOf(activeRules(bucket), object);
  if (!expiry) return [];
  const date = new Date(expiry.at).toUTCString();
  return ['x-amz-expiration', `expiry-date="${date}", rule-id="${encodeURIComponent(expiry.ruleId)}"`];
}
