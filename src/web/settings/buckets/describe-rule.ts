import type { LifecycleRule } from '../../../contract/s3-buckets.js';
import { formatBytes, plural } from '../../ui/index.js';

/** A lifecycle rule as a sentence. */
export function describeRule(rule: LifecycleRule): string {
  const { prefix, tags, largerThan, smallerThan, noncurrentDays, noncurrentKept } = rule;
  const scope = [
    prefix && `that begin with “${prefix}”`,
    ...tags.map(({ key, value }) => `tagged ${key}=${value}`),
    largerThan !== null && `over ${formatBytes(largerThan)}`,
    smallerThan !== null && `under ${formatBytes(smallerThan)}`,
  ].filter(Boolean);
  const older = [
    'erase older versions',
    noncurrentDays && `after ${plural(noncurrentDays, 'day')}`,
    noncurrentKept && `but for the newest ${noncurrentKept}`,
  ].filter(Boolean);
  const actions = [
    rule.expireAfterDays && `delete ${plural(rule.expireAfterDays, 'day')} after the last write`,
    rule.expireOn && `delete from ${rule.expireOn.slice(0, 10)} on`,
    older.length > 1 && older.join(' '),
    rule.removesLoneMarkers && 'remove leftover delete markers',
    rule.abortUploadsAfterDays && `drop unfinished uploads after ${plural(rule.abortUploadsAfterDays, 'day')}`,
  ].filter(Boolean);
  const files = scope.length > 0 ? `Files ${scope.join(', ')}` : 'All files';
  return `${files}: ${actions.join('; ') || 'do nothing'}.${rule.enabled ? '' : ' This rule is turned off.'}`;
}
