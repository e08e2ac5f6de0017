// A field is written as one word: its path, `?` if it is optional, what it may hold, and any default.
// For example `items[].size:integer|null` or `order?:'asc'|'desc'='asc'`.

/** A value as it is written in a field, without the characters that separate a field's parts. */
export const literal = (value) =>
  JSON.stringify(value)
    .replaceAll('"', "'")
    .replace(/[ |=]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);

export const writeField = ({ path, optional, holds, fallback }) =>
  `${path}${optional ? '?' : ''}:${holds.join('|')}${fallback === undefined ? '' : `=${literal(fallback)}`}`;

function readFields(words) {
  const fields = words.map((word) => {
    const [, path, optional, holds, fallback] = /^(.*?)(\??):([^=]*)(?:=(.*))?$/.exec(word);
    return [path, { optional: optional === '?', holds: holds.split('|'), fallback }];
  });
  return new Map(fields);
}

function branchesOf(schema) {
  const union = schema.anyOf ?? schema.oneOf;
  return union ? union.flatMap(branchesOf) : [schema];
}

function holdingsOf(schema) {
  if ('const' in schema) return [literal(schema.const)];
  return schema.enum?.map(literal) ?? [schema.type ?? 'any'].flat();
}

/**
 * The fields of a JSON Schema, at every depth. Of a union, an `input` field is required if every branch requires it,
 * and an `output` field if any does.
 */
export function fieldsOf(schema, direction, path = '', optional = false) {
  const branches = branchesOf(schema);
  const holds = [...new Set(branches.flatMap(holdingsOf))];
  const fields = path ? [writeField({ path, optional, holds, fallback: schema.default })] : [];
  const descend = (schemas, innerPath, isOptional) => {
    const inner = schemas.filter((each) => typeof each === 'object');
    if (inner.length === 0) return;
    fields.push(...fieldsOf(inner.length === 1 ? inner[0] : { anyOf: inner }, direction, innerPath, isOptional));
  };
  const within = (name) => (path ? `${path}.${name}` : name);
  const objects = branches.filter((branch) => branch.properties);
  for (const name of new Set(objects.flatMap((object) => Object.keys(object.properties)))) {
    const requires = (object) => object.required?.includes(name);
    const isRequired = direction === 'input' ? objects.every(requires) : objects.some(requires);
    const schemas = objects.map((object) => object.properties[name]);
    descend(schemas, within(name), !isRequired);
  }
  const items = branches.map((branch) => branch.items);
  const entries = branches.map((branch) => branch.additionalProperties);
  descend(items, `${path}[]`, false);
  descend(entries, within('*'), true);
  return fields;
}

const typeNames = ['any', 'array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];
const isLiteral = (holding) => !typeNames.includes(holding);

function typeOf(holding) {
  if (!isLiteral(holding)) return holding;
  if (holding.startsWith("'")) return 'string';
  return holding === 'true' || holding === 'false' ? 'boolean' : 'number';
}

const allows = (holds, holding) =>
  ['any', holding, typeOf(holding), holding === 'integer' && 'number'].some((wider) => holds.includes(wider));

/** How a caller who sends the `released` fields would be refused, or understood differently. */
export function* inputProblems(released, current) {
  const before = readFields(released);
  const now = readFields(current);
  for (const [path, old] of before) {
    const field = now.get(path);
    if (!field) {
      yield `${path} is gone`;
      continue;
    }
    for (const holding of old.holds) if (!allows(field.holds, holding)) yield `${path} no longer takes ${holding}`;
    if (old.optional && !field.optional) yield `${path} has become required`;
    if (old.fallback && old.fallback !== field.fallback) yield `${path} no longer defaults to ${old.fallback}`;
  }
  for (const [path, { optional }] of now) {
    if (optional || before.has(path) || path.endsWith('[]')) continue;
    const parent = path.slice(0, Math.max(0, path.lastIndexOf('.')));
    if (parent === '' || before.get(parent)?.holds.includes('object')) yield `${path} is new and required`;
  }
}

/** How a caller who reads the `released` fields would be surprised. An enumeration may gain values. */
export function* outputProblems(released, current) {
  const now = readFields(current);
  for (const [path, old] of readFields(released)) {
    const field = now.get(path);
    if (!field) {
      yield `${path} is gone`;
      continue;
    }
    if (!old.optional && field.optional) yield `${path} has become optional`;
    for (const value of old.holds.filter(isLiteral)) if (!allows(field.holds, value)) yield `${path} has lost ${value}`;
    for (const type of new Set(field.holds.map(typeOf)))
      if (!allows(old.holds.map(typeOf), type)) yield `${path} may now be ${type}`;
  }
}
