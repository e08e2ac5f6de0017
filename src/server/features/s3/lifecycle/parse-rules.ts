import { randomUUID } from 'node:crypto';
import type { LifecycleRule } from '../../../../contract/s3-buckets.js';
import { day } from '../../../platform/clock.js';
import { maxObjectTags, parseTag, requireValidTags, tagXml } from '../config/tags.js';
import type { XmlElement } from '../payload/parse-xml.js';
import { invalidArgument, notImplemented, refuse } from '../protocol/errors.js';
import { element, elements, isoTime } from '../protocol/xml.js';

const maxRules = 1000;
const filterNames = ['Prefix', 'Tag', 'ObjectSizeGreaterThan', 'ObjectSizeLessThan'];

function numberIn(parent: XmlElement | undefined, name: string, least: number, most = 2 ** 31 - 1): number | null {
  const text = parent?.field(name)?.trim();
  if (text === undefined) return null;
  if (!/^-?\d{1,16}$/.test(text)) refuse('MalformedXML', `${name} must be a whole number`);
  const value = Number(text);
  return value >= least && value <= most ? value : invalidArgument(name, text, `must be from ${least} to ${most}`);
}

function parseFilter(rule: XmlElement): Pick<LifecycleRule, 'prefix' | 'tags' | 'largerThan' | 'smallerThan'> {
  const filter = rule.child('Filter')?.allowOnly('And', ...filterNames);
  if (filter && rule.child('Prefix')) refuse('MalformedXML', 'A rule has a Filter or a Prefix, not both');
  // MinIO's clients send an empty element for each part of a filter that they do not use.
  const used = filter?.children.filter(({ text, children }) => text !== '' || children.length > 0) ?? [];
  if (used.length > 1) refuse('MalformedXML', 'A Filter with several conditions must put them in And');
  const terms = used[0]?.name === 'And' ? used[0].allowOnly(...filterNames) : (filter ?? rule);
  const tags = terms.all('Tag').filter((tag) => tag.children.length > 0);
  const parsed = {
    prefix: terms.field('Prefix') ?? '',
    tags: requireValidTags(tags.map(parseTag), maxObjectTags),
    largerThan: numberIn(terms, 'ObjectSizeGreaterThan', 0, Number.MAX_SAFE_INTEGER),
    smallerThan: numberIn(terms, 'ObjectSizeLessThan', 1, Number.MAX_SAFE_INTEGER),
  };
  if (parsed.prefix.length > 1024) refuse('InvalidRequest', 'A Prefix may have at most 1,024 characters');
  if ((parsed.largerThan ?? -1) >= (parsed.smallerThan ?? Number.POSITIVE_INFINITY)) {
    refuse('InvalidRequest', 'ObjectSizeGreaterThan must be below ObjectSizeLessThan');
  }
  return parsed;
}

function parseDate(text: string | undefined): string | null {
  if (text === undefined) return null;
  const instant = /^\d{4}-\d\d-\d\d(T.*(Z|[+-]\d\d:\d\d))?$/.test(text.trim()) ? Date.parse(text.trim()) : Number.NaN;
  if (Number.isNaN(instant)) refuse('MalformedXML', 'Date must have the form 2026-01-31T00:00:00Z');
  return instant % day === 0 ? isoTime(instant) : invalidArgument('Date', text, 'must be at midnight GMT');
}

function parseRule(rule: XmlElement): LifecycleRule {
  if (rule.child('Transition') || rule.child('NoncurrentVersionTransition')) notImplemented('A lifecycle Transition');
  rule.allowOnly(
    'ID',
    'Status',
    'Prefix',
    'Filter',
    'Expiration',
    'NoncurrentVersionExpiration',
    'AbortIncompleteMultipartUpload',
  );
  const id = rule.field('ID') || randomUUID();
  if (id.length > 255) invalidArgument('ID', id, 'may have at most 255 characters');
  const status = rule.field('Status');
  if (status !== 'Enabled' && status !== 'Disabled') refuse('MalformedXML', 'Status must be Enabled or Disabled');
  const expiration = rule.child('Expiration')?.allowOnly('Days', 'Date', 'ExpiredObjectDeleteMarker');
  const noncurrent = rule.child('NoncurrentVersionExpiration')?.allowOnly('NoncurrentDays', 'NewerNoncurrentVersions');
  const abort = rule.child('AbortIncompleteMultipartUpload')?.allowOnly('DaysAfterInitiation');
  if (!expiration && !noncurrent && !abort)
    refuse('InvalidRequest', 'At least one action needs to be specified in a rule');

  const parsed: LifecycleRule = {
    id,
    enabled: status === 'Enabled',
    ...parseFilter(rule),
    expireAfterDays: numberIn(expiration, 'Days', 1),
    expireOn: parseDate(expiration?.field('Date')),
    removesLoneMarkers: expiration?.field('ExpiredObjectDeleteMarker')?.trim() === 'true',
    noncurrentDays: numberIn(noncurrent, 'NoncurrentDays', 1),
    noncurrentKept: numberIn(noncurrent, 'NewerNoncurrentVersions', 1, 100),
    abortUploadsAfterDays: numberIn(abort, 'DaysAfterInitiation', 1),
  };
  if ([parsed.expireAfterDays, parsed.expireOn, parsed.removesLoneMarkers].filter(Boolean).length > 1) {
    refuse('MalformedXML', 'Expiration takes one of Days, Date and ExpiredObjectDeleteMarker');
  }
  if ([expiration, noncurrent, abort].some((action) => action?.children.length === 0)) {
    refuse('MalformedXML', 'An action of the rule is empty');
  }
  const filtersContent = parsed.tags.length > 0 || parsed.largerThan !== null || parsed.smallerThan !== null;
  if (filtersContent && (abort || parsed.removesLoneMarkers)) {
    refuse('InvalidRequest', 'A rule for uploads or delete markers cannot filter by tags or size');
  }
  return parsed;
}

/** `hasBarePrefix` remembers the older way to write a filter, so that the rule reads back as it was sent. */
export type StoredRule = LifecycleRule & { hasBarePrefix: boolean };

export function parseLifecycleRules(document: XmlElement): StoredRule[] {
  const rules = document.allowOnly('Rule').children;
  if (rules.length === 0 || rules.length > maxRules) refuse('MalformedXML', `Give from 1 to ${maxRules} rules`);
  const parsed = rules.map((rule) => ({ ...parseRule(rule), hasBarePrefix: rule.child('Prefix') !== undefined }));
  const repeated = parsed.find(({ id }, index) => parsed.findIndex((other) => other.id === id) < index);
  return repeated ? invalidArgument('ID', repeated.id, 'must differ for each rule') : parsed;
}

function filterXml({ prefix, tags, largerThan, smallerThan, hasBarePrefix }: StoredRule): string {
  if (hasBarePrefix) return elements({ Prefix: prefix });
  const terms = [
    elements({ Prefix: prefix || undefined }),
    ...tags.map(tagXml),
    elements({ ObjectSizeGreaterThan: largerThan }),
    elements({ ObjectSizeLessThan: smallerThan }),
  ].filter(Boolean);
  return element('Filter', terms.length > 1 ? element('And', terms.join('')) : (terms[0] ?? elements({ Prefix: '' })));
}

export function lifecycleRuleXml(rule: StoredRule): string {
  const actions = {
    Expiration: {
      Days: rule.expireAfterDays,
      Date: rule.expireOn,
      ExpiredObjectDeleteMarker: rule.removesLoneMarkers || null,
    },
    NoncurrentVersionExpiration: { NoncurrentDays: rule.noncurrentDays, NewerNoncurrentVersions: rule.noncurrentKept },
    AbortIncompleteMultipartUpload: { DaysAfterInitiation: rule.abortUploadsAfterDays },
  };
  const actionsXml = Object.entries(actions).map(
    ([name, fields]) => elements(fields) && element(name, elements(fields)),
  );
  const status = elements({ Status: rule.enabled ? 'Enabled' : 'Disabled' });
  return element('Rule', elements({ ID: rule.id }) + filterXml(rule) + status + actionsXml.join(''));
}
