import { z } from 'zod';
import { requiredScope } from '../../contract/access.js';
import { errorBody } from '../../contract/common.js';
import type { Operation } from '../../contract/operation.js';
import * as groups from '../../contract/operations.js';
import { version } from '../platform/version.js';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const json = (schema: object) => ({ 'application/json': { schema } });
const refusal = (description: string) => ({ description, content: json({ $ref: '#/components/schemas/Error' }) });

const takesKeys = ({ access }: Operation): boolean =>
  access.kind === 'optional' || (access.kind === 'workspace' && !access.sessionOnly) || 'keys' in access;

function securityOf(operation: Operation): object[] {
  if (operation.access.kind === 'public') return [];
  return [
    { session: [] },
    ...(takesKeys(operation) ? [{ apiKey: [requiredScope(operation.method, operation.path)] }] : []),
    ...(operation.access.kind === 'optional' ? [{}] : []),
  ];
}

function parametersOf({ path, query, headers = {} }: Operation): object[] {
  const { properties = {}, required = [] } = query ? jsonSchema(query, 'input') : {};
  const text = { type: 'string' };
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: 'path', required: true, schema: text })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
    ...Object.entries(headers).map(([name, description]) => ({ name, in: 'header', description, schema: text })),
  ];
}

function describe(operationId: string, group: string, operation: Operation): object {
  const { body, response, produces, errors = {} } = operation;
  const content = response ? json(jsonSchema(response, 'output')) : produces && { [produces]: {} };
  return {
    operationId,
    tags: [group],
    summary: operation.summary,
    description: operation.description,
    security: securityOf(operation),
    'x-access': operation.access,
    parameters: parametersOf(operation),
    requestBody: body && {
      content: body === 'bytes' ? { 'application/octet-stream': {} } : json(jsonSchema(body, 'input')),
    },
    responses: {
      [operation.status ?? (content ? 200 : 204)]: { description: 'Success', content },
      ...Object.fromEntries(Object.entries(errors).map(([status, description]) => [status, refusal(description)])),
      default: refusal('Validation, access, a limit or a fault'),
    },
  };
}

export function buildOpenApi(baseUrl: string): { openapi: string } & Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const [group, operations] of Object.entries(groups)) {
    for (const [name, operation] of Object.entries<Operation>(operations)) {
      paths[operation.path] = {
        ...paths[operation.path],
        [operation.method.toLowerCase()]: describe(name, group, operation),
      };
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Holdfast', version, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: baseUrl }],
    paths,
    components: {
      schemas: { Error: jsonSchema(errorBody, 'output') },
      securitySchemes: {
        apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
        session: { type: 'http', scheme: 'bearer' },
      },
    },
  };
}
