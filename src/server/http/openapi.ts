import { errorBody } from '../../contract/common.js';
import { errorCodes } from '../../contract/error-codes.js';
import { isGuarded, type Operation } from '../../contract/operation.js';
import * as groups from '../../contract/operations.js';
import { version } from '../platform/version.js';
import { deliveryPaths, webhookRequests } from './openapi-beyond-api.js';
import {
  type DocumentedOperation,
  errorResponses,
  json,
  jsonSchema,
  type PathItems,
  parametersOf,
} from './openapi-parts.js';

const introduction = [
  'Send an API key as `X-API-Key`, or a session token as `Authorization: Bearer`, never both. A key needs the scope ' +
    'that a route names. A person needs a role that allows it, and `X-Workspace-Id` if they have several workspaces.',
  'A refusal has `code` (the status), `requestId` and `message`, which is a sentence or an object with a `code` of ' +
    'its own to branch on. After a 429, wait for as many seconds as `Retry-After` says.',
  'Timestamps are UTC and are written without an offset.',
].join('\n\n');

const takesKeys = ({ access }: Operation): boolean =>
  access.kind === 'optional' || (access.kind === 'workspace' && !access.sessionOnly) || 'keys' in access;

const scopeOf = (operation: Operation) => (isGuarded(operation) && takesKeys(operation) ? operation.scope : null);

function securityOf(operation: Operation): DocumentedOperation['security'] {
  if (operation.access.kind === 'public') return [];
  const scope = scopeOf(operation);
  const ways: DocumentedOperation['security'] = [{ session: [] }];
  if (scope) ways.unshift({ apiKey: [scope] });
  if (operation.access.kind === 'optional') ways.push({});
  return ways;
}

/** The route's own refusals, with those that validation, access and rate limits bring to it. */
function refusalsOf({ access, query, body, errors = {} }: Operation): Record<string, string> {
  const all: Record<string, string> = {};
  if (query || body) all[400] = 'The input is not valid; `X-Validation-Detail` names the field.';
  if (access.kind !== 'public') {
    all[401] = 'The credential is missing, wrong, expired or revoked.';
    all[403] = 'The scope, the role or the plan does not allow it.';
    all[429] = 'A rate limit is used up.';
  }
  for (const [status, text] of Object.entries(errors)) all[status] = all[status] ? `${text} Or: ${all[status]}` : text;
  return { ...all, default: 'Any other refusal or fault.' };
}

function requestBodyOf({ body }: Operation): DocumentedOperation['requestBody'] {
  if (body === 'bytes') return { required: true, content: { 'application/octet-stream': {} } };
  return body && { required: !body.safeParse({}).success, content: json(jsonSchema(body, 'input')) };
}

function describe(operationId: string, group: string, operation: Operation): DocumentedOperation {
  const { response, produces, access } = operation;
  const content = (response || produces) && {
    ...(produces && { [produces]: {} }),
    ...(response && json(jsonSchema(response, 'output'))),
  };
  const status = operation.status ?? (content ? 200 : 204);
  const inWorkspace = access.kind === 'workspace' || access.kind === 'optional';
  const workspace = inWorkspace && { 'X-Workspace-Id': 'Needed from a person who has several workspaces.' };
  return {
    operationId,
    tags: [group],
    summary: operation.summary,
    description: operation.description,
    security: securityOf(operation),
    'x-access': access,
    'x-required-scope': scopeOf(operation),
    parameters: parametersOf(operation.path, operation.query, { ...operation.headers, ...workspace }),
    requestBody: requestBodyOf(operation),
    responses: {
      [status]: {
        description: status < 300 ? 'Success' : 'A redirect; follow `Location`',
        content: content || undefined,
      },
      ...errorResponses(refusalsOf(operation)),
    },
  };
}

export type OpenApiDocument = ReturnType<typeof buildOpenApi>;

export function buildOpenApi({ baseUrl, deliveryUrl }: { baseUrl: string; deliveryUrl: string }) {
  const paths: PathItems = deliveryPaths(deliveryUrl);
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
    info: { title: 'Holdfast', version, description: introduction, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: baseUrl }],
    paths,
    webhooks: webhookRequests(),
    components: {
      schemas: {
        Error: jsonSchema(errorBody, 'output'),
        ErrorCode: {
          description: 'The codes that a program may branch on. Later releases may add to them.',
          oneOf: Object.entries(errorCodes).map(([code, description]) => ({ const: code, description })),
        },
      },
      securitySchemes: {
        apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
        session: { type: 'http', scheme: 'bearer' },
      },
    },
  };
}
