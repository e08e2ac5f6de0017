// The surface is what programs are written against. It is held as `{subject: {aspect: 'words with spaces between'}}`.
import { readFile } from 'node:fs/promises';
import { parse } from '@swc/core';
import { Command } from 'commander';
import { fieldsOf, inputProblems, literal, outputProblems, writeField } from './fields.js';

const load = (root, path) => import(new URL(`dist/${path}.js`, root));
const jsonOf = (message) => message?.content?.['application/json']?.schema ?? {};

/** Release 1.0.0 did not declare scopes and costs. These are the rules by which it took them from the path. */
function inferredLimits({ requiredScope }, { method, path }) {
  const scope = requiredScope(method, path);
  if (method === 'GET') return { scope, cost: path.includes('/download') ? 'download' : 'read' };
  const isExpensive = /\/(upload|commit|replace|purge|signed-url|retry)|^\/api\/conversions/.test(path);
  return { scope, cost: isExpensive ? 'expensive' : 'write' };
}

function accessOf(rules, operation) {
  const { kind, permission, sessionOnly, keys } = operation.access;
  if (kind === 'public') return { callers: ['anyone'] };
  const roles = rules.roles.filter((role) => rules.rolePermissions[role].includes(permission));
  const callers = permission ? roles : [kind];
  if (keys || (permission && !sessionOnly)) callers.push('key');
  if (kind === 'optional') callers.push('anyone');
  const { scope, cost } = rules.requiredScope ? inferredLimits(rules, operation) : operation;
  return { callers, scope: [scope], cost: [cost] };
}

function messagesOf({ parameters, requestBody, responses }) {
  const placed = (place) => parameters.filter((parameter) => parameter.in === place);
  const [status, success] = Object.entries(responses)[0];
  return {
    headers: placed('header').map(({ name }) => name),
    query: placed('query').flatMap(({ name, schema, required }) => fieldsOf(schema, 'input', name, !required)),
    body: fieldsOf(jsonOf(requestBody), 'input'),
    answers: [status, ...Object.keys(success.content ?? {})],
    response: fieldsOf(jsonOf(success), 'output'),
  };
}

async function describeApi(root) {
  const rules = await load(root, 'contract/access');
  const { buildOpenApi } = await load(root, 'server/http/openapi');
  const { paths, webhooks, components } = buildOpenApi({ baseUrl: '', deliveryUrl: '' });
  const api = {};
  for (const [path, methods] of Object.entries(paths))
    for (const [method, documented] of Object.entries(methods))
      api[`${method.toUpperCase()} ${path}`] = messagesOf(documented);
  for (const group of Object.values(await load(root, 'contract/operations'))) {
    for (const operation of Object.values(group)) {
      const route = `${operation.method} ${operation.path}`;
      api[route] = { ...accessOf(rules, operation), ...api[route] };
    }
  }
  for (const [type, { post }] of Object.entries(webhooks))
    api[`webhook ${type}`] = { response: fieldsOf(jsonOf(post.requestBody), 'output') };
  api.errors = {
    response: fieldsOf(components.schemas.Error, 'output'),
    codes: components.schemas.ErrorCode?.oneOf.map((code) => code.const) ?? [],
  };
  return api;
}

async function describeSdk(root) {
  const sdk = await load(root, 'sdk/index');
  const { bin, exports } = JSON.parse(await readFile(new URL('package.json', root), 'utf8'));
  // Types exist only in the source.
  const { body } = await parse(await readFile(new URL('src/sdk/index.ts', root), 'utf8'), { syntax: 'typescript' });
  const named = body.flatMap(({ specifiers = [] }) => specifiers.map(({ exported, orig }) => (exported ?? orig).value));
  const subjects = {
    package: { programs: Object.keys(bin), entries: Object.keys(exports) },
    sdk: { exports: Object.keys(sdk), types: named.filter((name) => !(name in sdk)) },
  };
  function addMethods(subject, object) {
    const names = Object.keys(object);
    subjects[subject] = { methods: names.filter((name) => typeof object[name] === 'function') };
    for (const name of names) if (typeof object[name] === 'object') addMethods(`${subject}.${name}`, object[name]);
  }
  addMethods('sdk links', sdk.createLinks(''));
  addMethods('sdk client', sdk.createClient({ baseUrl: '' }));
  return subjects;
}

function argumentsOf({ registeredArguments, options }) {
  const holdings = ({ argChoices, variadic }) => [
    ...(argChoices?.map(literal) ?? ['string']),
    ...(variadic ? ['array'] : []),
  ];
  const positional = registeredArguments.map((argument, index) => ({
    path: String(index + 1),
    optional: !argument.required,
    holds: holdings(argument),
    fallback: argument.defaultValue,
  }));
  const flags = options.flatMap((option) =>
    [option.short, option.long].filter(Boolean).map((path) => ({
      path,
      optional: !option.mandatory || option.defaultValue !== undefined,
      holds: [...(option.required ? [] : ['boolean']), ...(option.required || option.optional ? holdings(option) : [])],
      fallback: option.defaultValue,
    })),
  );
  return [...positional, ...flags].map(writeField);
}

async function describeCli(root) {
  const program = new Command();
  for (const add of Object.values(await load(root, 'cli/commands'))) add(program);
  const { exitCodes } = await load(root, 'cli/client/exit-codes');
  const subjects = { holdfast: { exitCodes: Object.entries(exitCodes).map(([name, code]) => `${name}=${code}`) } };
  function addCommands(prefix, { commands }) {
    for (const command of commands) {
      for (const name of [command.name(), ...command.aliases()]) {
        subjects[`${prefix} ${name}`] = { arguments: argumentsOf(command) };
        addCommands(`${prefix} ${name}`, command);
      }
    }
  }
  addCommands('holdfast', program);
  return subjects;
}

async function describeSettings(root) {
  const { fields, variableFor } = await load(root, 'server/settings/fields');
  const variables = Object.entries(fields).flatMap(([name, field]) => {
    const unset = field.safeParse(undefined);
    const schema = { ...field.toJSONSchema({ io: 'input', unrepresentable: 'any' }), default: unset.data };
    return fieldsOf(schema, 'input', variableFor(name), unset.success);
  });
  return { settings: { variables } };
}

/** The surface of the built checkout at the URL `root`. */
export async function describeSurface(root) {
  const surface = {};
  for (const describe of [describeApi, describeSdk, describeCli, describeSettings]) {
    for (const [subject, aspects] of Object.entries(await describe(root))) {
      const filled = Object.entries(aspects).filter(([, words]) => words.length > 0);
      surface[subject] = Object.fromEntries(filled.map(([aspect, words]) => [aspect, words.join(' ')]));
    }
  }
  return surface;
}

const missingWords = (released, current) =>
  released.filter((word) => !current.includes(word)).map((word) => `${word} is gone`);

const changedWord = ([released], [current]) => (released === current ? [] : [`was ${released}, is ${current}`]);

const checks = {
  scope: changedWord,
  cost: changedWord,
  query: inputProblems,
  body: inputProblems,
  arguments: inputProblems,
  variables: inputProblems,
  response: outputProblems,
};

/** What in the `current` surface would break a program written against the `released` one. */
export function surfaceProblems(released, current) {
  return Object.entries(released).flatMap(([subject, before]) => {
    const now = current[subject];
    if (!now) return [`${subject} is gone`];
    return Object.keys({ ...before, ...now }).flatMap((aspect) => {
      const check = checks[aspect] ?? missingWords;
      const problems = check(before[aspect]?.split(' ') ?? [], now[aspect]?.split(' ') ?? []);
      return [...problems].map((problem) => `${subject}, ${aspect}: ${problem}`);
    });
  });
}
