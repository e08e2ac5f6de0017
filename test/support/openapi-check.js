import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';

const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
let loaded;

/** A test run builds the document once, which spares each of its servers the work. */
async function loadDocument(baseUrl) {
  const bundle = process.env.TEST_SERVER_BUNDLE;
  if (bundle) return JSON.parse(await readFile(join(bundle, 'openapi.json'), 'utf8'));
  return (await fetch(`${baseUrl}/api/openapi.json`)).json();
}

/** Every API operation of the document, those with fewer placeholders first, as the router prefers them. */
export async function documentedOperations(baseUrl) {
  loaded ??= await loadDocument(baseUrl).then((document) => ({
    error: document.components.schemas.Error,
    operations: Object.entries(document.paths)
      .filter(([path]) => path.startsWith('/api/'))
      .sort(([a], [b]) => a.split('{').length - b.split('{').length)
      .flatMap(([path, methods]) =>
        Object.entries(methods).map(([method, operation]) => ({
          ...operation,
          method: method.toUpperCase(),
          path,
          pattern: new RegExp(`^${path.replace(/\/$/, '').replace(/\{\w+\}/g, '[^/]+')}/?$`),
        })),
      ),
  }));
  return loaded.operations;
}

export async function checkAgainstOpenApi(baseUrl, method, path, { status, body }) {
  const operation = (await documentedOperations(baseUrl)).find(
    (entry) => entry.method === method && entry.pattern.test(path),
  );
  if (!operation && status < 400) {
    if (path.startsWith('/api/')) throw new Error(`${method} ${path} is not in the OpenAPI document`);
    return;
  }
  const schema = status >= 400 ? loaded.error : operation.responses[status]?.content?.['application/json']?.schema;
  if (!schema) throw new Error(`${method} ${path} gave an undocumented ${status}`);
  if (!ajv.validate(schema, body)) {
    throw new Error(
      `${method} ${path} (${status}) departs from its schema: ${JSON.stringify(ajv.errors)}\n${JSON.stringify(body)}`,
    );
  }
}
