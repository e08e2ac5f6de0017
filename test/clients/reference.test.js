import { validate } from '@readme/openapi-parser';
import { beforeAll, expect, test } from 'vitest';
import { eventTypes } from '../../dist/contract/events.js';
import { picture, useServer } from '../support/index.js';

const server = useServer();
let document;
let operations;
beforeAll(async () => {
  document = await server.anonymous.ok('GET', '/api/openapi.json');
  operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route: `${method} ${path}`, ...operation })),
  );
});

test('the document passes a validator, which does refuse a broken one', async () => {
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true, warnings: [] });
  const broken = structuredClone(document);
  broken.paths['/api/assets/{bucket_id}'].get.parameters = [];
  expect((await validate(broken)).valid).toBe(false);
});

test('no two operations share an id, and no two paths differ only in the names of placeholders', () => {
  const repeated = (values) => values.filter((value, index) => values.indexOf(value) !== index);
  expect(repeated(operations.map((operation) => operation.operationId))).toEqual([]);
  expect(repeated(Object.keys(document.paths).map((path) => path.replace(/\{\w+\}/g, '{}')))).toEqual([]);
});

test('every route that takes keys names the scope that the server then asks for', async () => {
  const keys = {
    reading: await server.workspace.addKey(['assets:read']),
    other: await server.workspace.addKey(['analytics:read']),
  };
  const keyed = operations.filter((operation) => operation['x-required-scope']);
  const asked = [];
  for (const { route, security, responses, 'x-required-scope': scope } of keyed) {
    const [method, path] = route.split(' ');
    const lacking = scope === 'assets:read' ? keys.other : keys.reading;
    const { status, body } = await lacking.request(method.toUpperCase(), path.replace(/\{\w+\}/g, 'x'));
    if (status !== 404) asked.push({ route, scope, required: body.message.required });
    expect(security).toContainEqual({ apiKey: [scope] });
    expect(Object.keys(responses)).toEqual(expect.arrayContaining(['401', '403', '429']));
  }
  expect(asked.length).toBeGreaterThan(60);
  expect(asked.filter(({ scope, required }) => scope !== required)).toEqual([]);
});

test('delivery knows every parameter that the document gives for links', async () => {
  const { workspace } = server;
  const { url } = await workspace.put(await workspace.addBucket(), 'a.png', await picture());
  const { parameters, servers } = document.paths['/a/{asset_id}'].get;
  expect(servers).toEqual([{ url: server.deliveryUrl }]);
  const answerTo = async (name) => (await fetch(`${url}?${name}=1`)).text();
  expect(await answerTo('nonsense')).toContain('Unknown params');
  for (const { name } of parameters.filter((parameter) => parameter.in === 'query')) {
    expect(await answerTo(name), name).not.toContain('Unknown params');
  }
});

test('every webhook event has a payload', () => {
  expect(Object.keys(document.webhooks)).toEqual([...eventTypes]);
});

test('/docs shows every operation', async () => {
  const page = await (await fetch(`${server.baseUrl}/docs`)).text();
  for (const { operationId } of operations) expect(page).toContain(`<details id="${operationId}">`);
});
