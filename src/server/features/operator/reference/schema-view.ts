import type { Schema } from '../../../http/openapi-parts.js';
import { html, type Markup, prose } from './html.js';

const asSchema = (value: unknown): Schema => (typeof value === 'object' && value !== null ? (value as Schema) : {});
const choicesOf = (schema: Schema): Schema[] | undefined => schema.anyOf ?? schema.oneOf;

function typeOf(schema: Schema): string {
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const choices = choicesOf(schema);
  if (choices) return [...new Set(choices.map(typeOf))].join(' | ');
  if (schema.type === 'array') return `array of ${typeOf(asSchema(schema.items))}`;
  if (schema.pattern?.includes('T\\d\\d:')) return 'timestamp';
  return schema.format ?? [schema.type ?? 'any'].flat().join(' | ');
}

function rulesOf(schema: Schema): string[] {
  const range = (min?: number, max?: number, unit = '') =>
    max === undefined ? (min && !unit ? [`at least ${min}`] : []) : [`${min ? `${min} to` : 'up to'} ${max}${unit}`];
  return [
    ...range(schema.minimum, schema.maximum),
    ...range(schema.minLength, schema.maxLength, ' characters'),
    ...range(schema.minItems, schema.maxItems, ' items'),
    ...('default' in schema ? [`default ${JSON.stringify(schema.default)}`] : []),
    ...(choicesOf(schema)?.flatMap(rulesOf) ?? []),
  ];
}

/** The objects that a value may be, or be a list of. */
function shapesOf(schema: Schema): Schema[] {
  if (schema.properties) return [schema];
  return schema.type === 'array' ? shapesOf(asSchema(schema.items)) : (choicesOf(schema)?.flatMap(shapesOf) ?? []);
}

export function fieldView(
  name: string,
  schema: Schema,
  remark: string | false,
  description = schema.description,
): Markup {
  const facts = [typeOf(schema), ...rulesOf(schema)].join(', ');
  return html`<li><code>${name}</code> <span class="type">${facts}</span>${remark && html` <em>${remark}</em>`}
    ${description && html`<p>${prose(description)}</p>`}${shapesView(schema)}</li>`;
}

function shapesView(schema: Schema): Markup {
  return html`${shapesOf(schema).map(({ properties = {}, required = [] }, index) => {
    const fields = Object.entries(properties).map(([name, field]) =>
      fieldView(name, asSchema(field), !required.includes(name) && 'optional'),
    );
    return html`${index > 0 && html`<p class="type">or</p>`}<ul class="fields">${fields}</ul>`;
  })}`;
}

export const schemaView = (schema: Schema): Markup =>
  html`${!schema.properties && html`<p class="type">${typeOf(schema)}</p>`}${shapesView(schema)}`;
