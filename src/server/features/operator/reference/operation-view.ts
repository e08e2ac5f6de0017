import type { Access } from '../../../../contract/access.js';
import type { Content, DocumentedOperation, Schema } from '../../../http/openapi-parts.js';
import { html, type Markup, prose } from './html.js';
import { fieldView, schemaView } from './schema-view.js';

export interface Entry {
  method: string;
  /** For a webhook, the event's type. */
  path: string;
  operation: DocumentedOperation;
}

function accessOf(operation: DocumentedOperation): string {
  const access = operation['x-access'] as Access | undefined;
  const scope = operation['x-required-scope'];
  if (!access || access.kind === 'public') return 'No API key or session is needed.';
  if (access.kind === 'operator') return "The operator's session only.";
  const person = 'permission' in access ? `a session whose role has \`${access.permission}\`` : 'any session';
  if (!scope) return `Needs ${person}. API keys are refused.`;
  return `${access.kind === 'optional' ? 'Open to anyone, or to' : 'Needs'} a key with the scope \`${scope}\`, or ${person}.`;
}

const contentView = (content: Content = {}): Markup[] =>
  Object.entries(content).map(([type, { schema }]) =>
    schema ? schemaView(schema) : html`<p class="type">${type}</p>`,
  );

function placeholderFor(schema: Schema, name: string): unknown {
  if (schema.enum || 'const' in schema) return schema.const ?? schema.enum?.[0];
  if (schema.type === 'array') return [placeholderFor(schema.items as Schema, name)];
  if (schema.type === 'object') {
    const fields = (schema.required ?? []).map((field) => [
      field,
      placeholderFor(schema.properties?.[field] as Schema, field),
    ]);
    return Object.fromEntries(fields);
  }
  if (schema.type === 'integer' || schema.type === 'number') return schema.minimum ?? 1;
  return schema.type === 'boolean' ? true : `<${name}>`;
}

function curlExample({ method, path, operation }: Entry, baseUrl: string): string {
  const { parameters, security, requestBody, servers } = operation;
  const query = parameters.filter((each) => each.in === 'query' && each.required);
  const search = query.map(({ name, schema }, index) => `${index ? '&' : '?'}${name}=${placeholderFor(schema, name)}`);
  const url = (servers?.[0]?.url ?? baseUrl) + path.replace(/\{(\w+)\}/g, '<$1>') + search.join('');
  const lines = [`curl ${method === 'GET' ? '' : `-X ${method} `}'${url}'`];
  if (security[0]?.apiKey) lines.push('-H "X-API-Key: $HOLDFAST_API_KEY"');
  else if (security[0]) lines.push('-H "Authorization: Bearer $TOKEN"');
  const schema = requestBody?.content['application/json']?.schema;
  if (schema) lines.push(`--json '${JSON.stringify(placeholderFor(schema, 'body'))}'`);
  else if (requestBody) lines.push('--data-binary @file');
  return lines.join(' \\\n  ');
}

export function operationView(entry: Entry, baseUrl: string): Markup {
  const { method, path, operation } = entry;
  const isRoute = path.startsWith('/');
  const parameters = operation.parameters
    .filter((each) => each.in !== 'path' && each.name !== 'X-Workspace-Id')
    .map((each) =>
      fieldView(
        each.name,
        each.schema,
        each.in === 'header' ? 'header' : !each.required && 'optional',
        each.description,
      ),
    );
  const responses = Object.entries(operation.responses).filter(([status]) => status !== 'default');
  const isRefusal = (status: string) => Number(status) >= 400;
  return html`<details id="${operation.operationId}">
    <summary><b class="method ${method}">${method}</b><code>${path}</code><span>${operation.summary}</span></summary>
    <div class="operation">
      ${operation.description && html`<p>${prose(operation.description)}</p>`}
      ${isRoute && html`<p>${prose(accessOf(operation))}</p><pre>${curlExample(entry, baseUrl)}</pre>`}
      ${parameters.length > 0 && html`<h3>Parameters</h3><ul class="fields">${parameters}</ul>`}
      ${operation.requestBody && html`<h3>Body</h3>${contentView(operation.requestBody.content)}`}
      <h3>Answers</h3>
      <dl>${responses.map(
        ([status, { description, content }]) =>
          html`<dt>${status}</dt><dd>${prose(description)}${!isRefusal(status) && contentView(content)}</dd>`,
      )}</dl>
    </div>
  </details>`;
}
