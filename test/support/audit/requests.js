import { randomUUID } from 'node:crypto';

const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
const idName = /(^id|_id|Id|^ids|Ids|_temp_key|[tT]empKey)$/;

/** Values for fields whose rules a schema does not show. Every URL is that of `site`, a server of the test's own. */
const samples = (site) => [
  [/^(url|issuer)$|Url$/, () => site],
  [/^urls$/, () => [site]],
  [/^allowedOrigins$/, () => ['https://shop.example']],
  [/^events$/, () => ['asset.revision.published']],
  [/^hostname$/, () => `${randomUUID()}.example.test`],
  [/email$/i, () => `${randomUUID()}@example.com`],
  [/At$/, () => tomorrow],
  [/^inputFormat$/, () => 'png'],
  [/^outputFormat$/, () => 'webp'],
  [/^(key|from_key|filename)$/, () => 'a.png'],
];

/** Fields that the schema leaves optional, but without which a route stops before it looks at any id. */
const needed = /^(destinationBucketId|bucketId)$/;

const firstChoice = (schema) => (schema.anyOf ?? schema.oneOf)?.find(({ type }) => type !== 'null') ?? schema;

function holdsId(name, given) {
  const schema = firstChoice(given);
  if (schema.properties) return Object.entries(schema.properties).some((entry) => holdsId(...entry));
  return schema.items ? holdsId(name, schema.items) : isId(name, schema);
}

const isId = (name, schema) =>
  schema.format === 'uuid' || (idName.test(name) && !/^(clientId|accessKeyId)$/.test(name));

/**
 * Builds a request that fits an operation's schemas. `idFor(slot)` gives the id for each place that takes one, or
 * undefined to leave an optional one out. `choice` picks among the values of enumerations.
 */
export function buildRequest(operation, { idFor, site, choice = 0 }) {
  function sampleFor(name, given, trail, required) {
    const schema = firstChoice(given);
    const wanted = required || needed.test(name);
    if (!wanted && !schema.enum && !holdsId(name, schema)) return undefined;
    const sample = samples(site).find(([pattern]) => pattern.test(name));
    if (sample) return sample[1]();
    // A rejection reads no ids, and would leave nothing to decide on.
    const options = schema.enum?.filter((option) => option !== 'reject');
    if (options) return options[choice % options.length];
    if (schema.type === 'object') {
      const fields = Object.entries(schema.properties ?? {});
      return Object.fromEntries(
        fields.map(([key, field]) => [key, sampleFor(key, field, `${trail}.${key}`, schema.required?.includes(key))]),
      );
    }
    if (schema.type === 'array') {
      const item = sampleFor(name, schema.items, trail, wanted);
      return item === undefined ? undefined : Array(Math.max(1, schema.minItems ?? 1)).fill(item);
    }
    if (isId(name, schema)) return idFor({ name, trail, required: wanted });
    if (schema.type === 'boolean') return true;
    if (schema.type === 'integer' || schema.type === 'number') return Math.max(1, schema.minimum ?? 1);
    return schema.const ?? '1'.repeat(Math.max(1, schema.minLength ?? 1));
  }

  const inPlace = (place) => (operation.parameters ?? []).filter((parameter) => parameter.in === place);
  const parameter = ({ name, schema, required, in: place }) => sampleFor(name, schema, `${place}.${name}`, required);
  const path = inPlace('path').reduce(
    (text, entry) => text.replace(`{${entry.name}}`, parameter(entry)),
    operation.path,
  );
  const query = inPlace('query')
    .map((entry) => [entry.name, parameter(entry)])
    .filter(([, value]) => value !== undefined);
  const schema = operation.requestBody?.content['application/json']?.schema;
  const body = schema ? JSON.stringify(sampleFor('body', schema, 'body', true)) : operation.requestBody && 'x';
  return { method: operation.method, target: `${path}?${new URLSearchParams(query)}`, body };
}

/** Every place in the path, the query and the body that takes an id. */
export function slotsOf(operation, site) {
  const slots = [];
  buildRequest(operation, { site, idFor: (slot) => String(slots.push(slot)) });
  return slots;
}

/** Resolves with `{status, text, message}`. An event stream is left unread. */
export async function send(baseUrl, { method, target, body }, headers) {
  const response = await fetch(baseUrl + target, { method, body, headers, redirect: 'manual' });
  const endless = response.headers.get('content-type')?.startsWith('text/event-stream');
  const text = endless ? ((await response.body.cancel()) ?? '') : await response.text();
  const message = response.status >= 400 ? JSON.parse(text).message : undefined;
  return { status: response.status, text, message, detail: response.headers.get('x-validation-detail') };
}
