import { refuse } from '../protocol/errors.js';

export interface SizeRange {
  min: number;
  max: number;
}

/** Fields that a policy need not mention. */
const exempt = /^(x-amz-signature|signature|awsaccesskeyid|policy|file|x-ignore-.*)$/;

const invalid = (problem: string) => refuse('InvalidPolicyDocument', `Invalid Policy: ${problem}`);
const violated = (problem: string) => refuse('AccessDenied', `Invalid according to Policy: ${problem}`);

function parseDocument(encoded: string): { expiresAt: number; conditions: unknown[] } {
  let document: Record<string, unknown> | null;
  try {
    // A policy may write a dollar sign as `\$`, which JSON does not know.
    const text = Buffer.from(encoded, 'base64').toString();
    document = JSON.parse(text.replace(/\\(.)/gs, (sequence, sign) => (sign === '$' ? sign : sequence)));
  } catch {
    return invalid('It is not JSON in base64');
  }
  const { expiration, conditions } = document ?? {};
  const isIso = typeof expiration === 'string' && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)$/.test(expiration);
  const expiresAt = isIso ? Date.parse(expiration) : Number.NaN;
  if (Number.isNaN(expiresAt)) invalid("'expiration' must be a time such as 2026-01-31T23:59:59Z");
  return Array.isArray(conditions) ? { expiresAt, conditions } : invalid("'conditions' must be a list");
}

/** `{"acl": "private"}` is short for `["eq", "$acl", "private"]`. */
function asLists(condition: unknown): unknown[][] {
  if (Array.isArray(condition)) return [condition];
  const entries = typeof condition === 'object' && condition !== null ? Object.entries(condition) : [];
  if (entries.length === 0) invalid('A condition must be a list, or an object that names a field');
  return entries.map(([name, value]) => ['eq', `$${name}`, value]);
}

function parseSize(bound: unknown): number {
  return /^\d{1,20}$/.test(String(bound)) ? Number(bound) : invalid('content-length-range takes two numbers of bytes');
}

function holds(operator: string, name: string, wanted: string, value: string): boolean {
  if (operator === 'eq') return value === wanted;
  // A browser takes the last of several types, so each must match.
  const values = name === 'content-type' ? value.split(',').map((type) => type.trim()) : [value];
  return values.every((each) => each.startsWith(wanted));
}

/** Checks every field against a signed policy. What is left to check is the file's size, whose bounds it returns. */
export function enforcePolicy(fields: Map<string, string>, bucketName: string, now: number): SizeRange {
  const { expiresAt, conditions } = parseDocument(fields.get('policy') ?? '');
  const range = { min: 0, max: Number.POSITIVE_INFINITY };
  const unchecked = new Set(['bucket', ...fields.keys()].filter((name) => !exempt.test(name)));
  let failed: unknown[] | undefined;

  for (const condition of conditions.flatMap(asLists)) {
    const [first, field, wanted] = condition;
    const operator = String(first).toLowerCase();
    if (condition.length !== 3) invalid(`The condition ${JSON.stringify(condition)} must have three parts`);
    if (operator === 'content-length-range') {
      range.min = Math.max(range.min, parseSize(field));
      range.max = Math.min(range.max, parseSize(wanted));
      continue;
    }
    if (operator !== 'eq' && operator !== 'starts-with') invalid(`There is no condition ${operator}`);
    if (typeof field !== 'string' || !field.startsWith('$') || typeof wanted === 'object') {
      return invalid(`The condition ${JSON.stringify(condition)} must name a $field and a value`);
    }
    const name = field.slice(1).toLowerCase();
    // The bucket is the one in the URL, whatever a field says.
    const value = name === 'bucket' ? bucketName : (fields.get(name) ?? '');
    if (!holds(operator, name, String(wanted), value)) failed ??= condition;
    unchecked.delete(name);
  }
  if (expiresAt <= now) violated('Policy expired.');
  if (failed) violated(`Policy Condition failed: ${JSON.stringify(failed)}`);
  if (unchecked.size > 0) violated(`Extra input fields: ${[...unchecked].join(', ')}`);
  return range;
}
