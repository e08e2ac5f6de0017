import { z } from 'zod';
import { validationError } from './errors.js';

/** Any body may have this many values beyond those of its schema, since unknown fields are ignored. */
const spareValues = 1000;
/** The longest list that any route takes, for those whose length the handler checks. */
const longestList = 5000;

type JsonSchema = z.core.JSONSchema.JSONSchema;

function valuesIn(schema: JsonSchema | boolean | undefined): number {
  if (typeof schema !== 'object') return 1;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return Math.max(...choices.map(valuesIn));
  if (schema.type === 'array') return 1 + (schema.maxItems ?? longestList) * valuesIn(schema.items as JsonSchema);
  if (schema.maxProperties) return 1 + schema.maxProperties * valuesIn(schema.additionalProperties);
  const parts = [...Object.values(schema.properties ?? {}), ...(schema.allOf ?? [])];
  return parts.reduce<number>((sum, part) => sum + valuesIn(part), 1);
}

const limits = new WeakMap<z.ZodType, number>();

function limitOf(schema: z.ZodType): number {
  if (!limits.has(schema))
    limits.set(schema, spareValues + valuesIn(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })));
  return limits.get(schema) as number;
}

const [quote, backslash, comma, bracket, brace] = Buffer.from('"\\,[{');

/** Each value but the outermost follows a comma or an opening bracket. */
function countValues(json: Buffer): number {
  let count = 1;
  let isInString = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === quote) isInString = !isInString;
    else if (isInString) at += Number(byte === backslash);
    else if (byte === comma || byte === bracket || byte === brace) count++;
  }
  return count;
}

/** Refuses JSON with more values than its route can use. Parsing and checking each costs far more than counting them. */
export function requireUsableSize(json: Buffer, schema: z.ZodType): void {
  const count = countValues(json);
  if (count > spareValues && count > limitOf(schema))
    throw validationError(`body: has ${count} values, and this route takes at most ${limitOf(schema)}`);
}
