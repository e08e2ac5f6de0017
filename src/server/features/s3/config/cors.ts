import type { IncomingHttpHeaders } from 'node:http';
import type { CorsRule } from '../../../../contract/s3-buckets.js';
import type { XmlElement } from '../payload/parse-xml.js';
import { refuse } from '../protocol/errors.js';
import { parseCount } from '../protocol/request.js';
import { element, elements } from '../protocol/xml.js';

const maxRules = 100;
const methods = ['GET', 'PUT', 'POST', 'DELETE', 'HEAD'];

/** The values end up in headers, so they must be printable. */
function valuesOf(rule: XmlElement, name: string, wildcards: number): string[] {
  return rule.all(name).map(({ text }) => {
    const value = text.trim();
    if (!/^[!-~]+$/.test(value)) refuse('InvalidRequest', `${name} "${value}" is empty or has an invalid character`);
    if (value.split('*').length - 1 > wildcards) refuse('InvalidRequest', `${name} "${value}" has too many wildcards`);
    return value;
  });
}

function parseRule(rule: XmlElement): CorsRule {
  rule.allowOnly('ID', 'AllowedOrigin', 'AllowedMethod', 'AllowedHeader', 'ExposeHeader', 'MaxAgeSeconds');
  const maxAge = rule.field('MaxAgeSeconds')?.trim();
  const parsed = {
    id: rule.field('ID') ?? null,
    origins: valuesOf(rule, 'AllowedOrigin', 1),
    methods: valuesOf(rule, 'AllowedMethod', 1),
    headers: valuesOf(rule, 'AllowedHeader', 1),
    exposedHeaders: valuesOf(rule, 'ExposeHeader', 1),
    maxAgeSeconds: maxAge === undefined ? null : parseCount('MaxAgeSeconds', maxAge, 0),
  };
  if (parsed.origins.length === 0 || parsed.methods.length === 0) {
    refuse('MalformedXML', 'A CORSRule needs an AllowedOrigin and an AllowedMethod');
  }
  const unknown = parsed.methods.find((method) => !methods.includes(method));
  if (unknown)
    refuse('InvalidRequest', `Found unsupported HTTP method in CORS config. Unsupported method is ${unknown}`);
  return parsed;
}

export function parseCorsRules(document: XmlElement): CorsRule[] {
  const rules = document.allowOnly('CORSRule').children;
  if (rules.length === 0 || rules.length > maxRules) refuse('MalformedXML', `Give from 1 to ${maxRules} rules`);
  return rules.map(parseRule);
}

export function corsRuleXml(rule: CorsRule): string {
  const each = (name: string, values: string[]) => values.map((value) => elements({ [name]: value })).join('');
  return element(
    'CORSRule',
    elements({ ID: rule.id }) +
      each('AllowedHeader', rule.headers) +
      each('AllowedMethod', rule.methods) +
      each('AllowedOrigin', rule.origins) +
      each('ExposeHeader', rule.exposedHeaders) +
      elements({ MaxAgeSeconds: rule.maxAgeSeconds }),
  );
}

function matches(pattern: string, value: string): boolean {
  const [start = '', end] = pattern.toLowerCase().split('*');
  const text = value.toLowerCase();
  if (end === undefined) return text === start;
  return text.startsWith(start) && text.slice(start.length).endsWith(end);
}

export const varyByOrigin = ['Vary', 'Origin, Access-Control-Request-Headers, Access-Control-Request-Method'];

/** The headers that the first matching rule gives a request or its preflight, if a rule matches. */
export function corsHeadersFor(rules: CorsRule[], method: string, sent: IncomingHttpHeaders): string[] | undefined {
  const { origin, 'access-control-request-method': wanted = method } = sent;
  if (!origin) return undefined;
  const asked = sent['access-control-request-headers']?.toLowerCase().match(/[^\s,]+/g) ?? [];
  const rule = rules.find(
    ({ origins, methods, headers }) =>
      methods.includes(wanted) &&
      origins.some((pattern) => matches(pattern, origin)) &&
      asked.every((name) => headers.some((pattern) => matches(pattern, name))),
  );
  if (!rule) return undefined;
  const isOpen = rule.origins.includes('*');
  const headers = {
    'Access-Control-Allow-Origin': isOpen ? '*' : origin,
    'Access-Control-Allow-Methods': rule.methods.join(', '),
    'Access-Control-Allow-Headers': asked.join(', '),
    'Access-Control-Expose-Headers': rule.exposedHeaders.join(', '),
    'Access-Control-Max-Age': String(rule.maxAgeSeconds ?? ''),
    'Access-Control-Allow-Credentials': isOpen ? '' : 'true',
  };
  return [
    ...Object.entries(headers)
      .filter(([, value]) => value !== '')
      .flat(),
    ...varyByOrigin,
  ];
}
