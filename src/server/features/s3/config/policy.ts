import type { KeyPattern } from '../../../../contract/s3-buckets.js';
import { KiB } from '../../../platform/sizes.js';
import { notImplemented, refuse } from '../protocol/errors.js';

const maxPolicyBytes = 20 * KiB;
const arnPrefix = 'arn:aws:s3:::';

/** A bucket policy as it was sent, and what it lets everyone do. */
export interface Policy {
  document: string;
  read: KeyPattern[];
  /** The values that a listing's `prefix` may have. */
  list: KeyPattern[];
  mayLocate: boolean;
}

export const everyKey: KeyPattern = { text: '', isPrefix: true };

export const matchesAny = (patterns: KeyPattern[] | undefined, key: string): boolean =>
  patterns?.some(({ text, isPrefix }) => (isPrefix ? key.startsWith(text) : key === text)) ?? false;

type JsonObject = Record<string, unknown>;

const malformed = (problem: string) => refuse('MalformedPolicy', problem);

function asObject(value: unknown, what: string): JsonObject {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? (value as JsonObject) : malformed(`${what} must be a JSON object`);
}

/** Wherever a policy takes a list, it also takes a single value. */
function asTexts(value: unknown, what: string): string[] {
  const list = [value ?? malformed(`Missing required field ${what}`)].flat();
  const isValid = list.length > 0 && list.every((item) => typeof item === 'string');
  return isValid ? (list as string[]) : malformed(`${what} must be a text or a list of texts`);
}

function refuseOtherFields(object: JsonObject, known: string[]): void {
  for (const name of Object.keys(object)) {
    if (/^Not(Principal|Action|Resource)$/.test(name)) notImplemented(`${name} in a bucket policy`);
    if (!known.includes(name)) malformed(`Unknown field ${name}`);
  }
}

function parsePattern(pattern: string): KeyPattern {
  const text = pattern.replace(/\*+$/, '');
  if (/[*?]|\$\{/.test(text)) notImplemented(`A variable or a wildcard before the end, as in ${pattern},`);
  return { text, isPrefix: text !== pattern };
}

function requireEveryone(principal: unknown): void {
  if (principal === '*') return;
  const named = asObject(principal ?? malformed('Missing required field Principal'), 'Principal');
  const other = Object.keys(named).find((kind) => kind !== 'AWS') ?? asTexts(named.AWS, 'AWS').find((id) => id !== '*');
  if (other !== undefined) notImplemented(`A Principal other than "*", here ${other},`);
}

function listedPrefixes(condition: JsonObject): KeyPattern[] {
  const [first, second] = Object.entries(condition);
  if (!first) return [everyKey];
  if (second) notImplemented(`More than one condition in a statement, here ${second[0]},`);
  const [operator, operands] = first;
  if (operator !== 'StringEquals' && operator !== 'StringLike') notImplemented(`The condition ${operator}`);
  return Object.entries(asObject(operands, operator)).flatMap(([name, values]) => {
    if (name.toLowerCase() !== 's3:prefix') notImplemented(`The condition key ${name}`);
    return asTexts(values, name).map((text) =>
      operator === 'StringLike' ? parsePattern(text) : { text, isPrefix: false },
    );
  });
}

function addStatement(policy: Policy, statement: JsonObject, bucketNames: string[]): void {
  refuseOtherFields(statement, ['Sid', 'Effect', 'Principal', 'Action', 'Resource', 'Condition']);
  if (statement.Effect === 'Deny') notImplemented('The Effect Deny');
  if (statement.Effect !== 'Allow') malformed('Effect must be Allow');
  requireEveryone(statement.Principal);

  let namesBucket = false;
  const keys: KeyPattern[] = [];
  for (const resource of asTexts(statement.Resource, 'Resource')) {
    const [name = '', ...path] = resource.slice(arnPrefix.length).split('/');
    if (!resource.startsWith(arnPrefix) || !bucketNames.includes(name)) {
      malformed(`Policy has invalid resource: ${resource} is not in this bucket`);
    }
    if (path.length === 0) namesBucket = true;
    else keys.push(parsePattern(path.join('/')));
  }

  const condition = asObject(statement.Condition ?? {}, 'Condition');
  let applies = false;
  for (const action of asTexts(statement.Action, 'Action')) {
    const name = action.toLowerCase();
    if (!['s3:getobject', 's3:listbucket', 's3:getbucketlocation'].includes(name)) {
      refuse('NotImplemented', `${action} is not supported. Allow s3:GetObject, s3:ListBucket or s3:GetBucketLocation`);
    }
    const [operator] = Object.keys(condition);
    if (operator && name !== 's3:listbucket') notImplemented(`The Condition ${operator} on ${action}`);
    if (name === 's3:getobject') policy.read.push(...keys);
    else if (name === 's3:getbucketlocation') policy.mayLocate ||= namesBucket;
    else if (namesBucket) policy.list.push(...listedPrefixes(condition));
    applies ||= name === 's3:getobject' ? keys.length > 0 : namesBucket;
  }
  if (!applies) malformed('Action does not apply to any resource(s) in statement');
}

/** Takes only what can be enforced in full: `Allow` to everyone of three reading actions. */
export function parsePolicy(document: string, bucketNames: string[]): Policy {
  if (Buffer.byteLength(document) > maxPolicyBytes) malformed('A policy may have at most 20 KB');
  let json: unknown;
  try {
    json = JSON.parse(document);
  } catch {
    malformed('The policy is not valid JSON');
  }
  const root = asObject(json, 'The policy');
  refuseOtherFields(root, ['Version', 'Id', 'ID', 'Statement']);
  if (![undefined, '2012-10-17', '2008-10-17'].includes(root.Version as string))
    malformed('Version must be 2012-10-17');
  const statements = [root.Statement ?? []].flat();
  if (statements.length === 0) malformed('The policy has no Statement');
  const policy: Policy = { document, read: [], list: [], mayLocate: false };
  for (const statement of statements) addStatement(policy, asObject(statement, 'A statement'), bucketNames);
  return policy;
}

/** The policy that lets everyone read every object, but not list them. */
export function publicReadPolicy(bucketName: string): Policy {
  const statement = {
    Effect: 'Allow',
    Principal: '*',
    Action: 's3:GetObject',
    Resource: `${arnPrefix}${bucketName}/*`,
  };
  return parsePolicy(JSON.stringify({ Version: '2012-10-17', Statement: [statement] }), [bucketName]);
}
