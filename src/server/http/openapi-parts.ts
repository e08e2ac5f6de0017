import { z } from 'zod';

export type Schema = z.core.JSONSchema.BaseSchema;
export type Content = Record<string, { schema?: Schema }>;

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required?: boolean;
  description?: string;
  schema: Schema;
}

export interface DocumentedOperation {
  operationId: string;
  tags: [string];
  summary: string;
  description?: string;
  servers?: { url: string }[];
  security: Record<string, string[]>[];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
  [extension: `x-${string}`]: unknown;
}

/** By path or event, then by lower-case method. */
export type PathItems = Record<string, Record<string, DocumentedOperation>>;

export function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): Schema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ jsonSchema: made }) {
      // zod writes these bounds on every integer.
      if (made.minimum === Number.MIN_SAFE_INTEGER) delete made.minimum;
      if (made.maximum === Number.MAX_SAFE_INTEGER) delete made.maximum;
      // A field whose absence has a refusal of its own is optional only to the schema.
      for (const [name, field] of Object.entries(made.properties ?? {})) {
        const isRequired = (field as Schema).description?.startsWith('Required:');
        if (isRequired) made.required = [...new Set(made.required).add(name)];
      }
    },
  });
  return rest;
}

export const json = (schema: Schema): Content => ({ 'application/json': { schema } });

export const errorResponses = (byStatus: Record<string, string>): DocumentedOperation['responses'] =>
  Object.fromEntries(
    Object.entries(byStatus).map(([status, description]) => [
      status,
      { description, content: json({ $ref: '#/components/schemas/Error' }) },
    ]),
  );

export function parametersOf(path: string, query?: z.ZodObject, headers: Record<string, string> = {}): Parameter[] {
  const { properties = {}, required = [] } = query ? jsonSchema(query, 'input') : {};
  const text: Schema = { type: 'string' };
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(
      ([, name = '']): Parameter => ({ name, in: 'path', required: true, schema: text }),
    ),
    ...Object.entries(properties as Record<string, Schema>).map(
      ([name, { description, ...schema }]): Parameter => ({
        name,
        in: 'query',
        required: required.includes(name),
        description,
        schema: asInQuery(schema),
      }),
    ),
    ...Object.entries(headers).map(
      ([name, description]): Parameter => ({ name, in: 'header', description, schema: text }),
    ),
  ];
}

/** Every query value travels as text, so "an integer, or a string that spells one" is just an integer. */
function asInQuery(schema: Schema): Schema {
  const { anyOf, type, ...rest } = schema;
  const types = anyOf?.map((option) => option.type) ?? [type].flat();
  const [first, second] = types as Schema['type'][];
  const isSpelled = types.length === 2 && second === 'string' && (first === 'integer' || first === 'boolean');
  return isSpelled ? { ...rest, type: first } : schema;
}
