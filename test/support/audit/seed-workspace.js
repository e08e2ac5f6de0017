import { picture } from '../files.js';
import { ahead, intakeWorkspace } from '../intake.js';
import { buildRequest, send } from './requests.js';

const uuid = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
export const idsIn = (text) => text.match(uuid) ?? [];

/** Every row of the database, oldest first, by table. */
export async function dump(server) {
  await server.settle();
  const tables = await server.sql(
    server.env.HOLDFAST_DATABASE_URL
      ? 'select tablename as name from pg_tables where schemaname = current_schema()'
      : `select name from pragma_table_list where type = 'table' and name not like 'sqlite%'`,
  );
  const byAge = (a, b) =>
    (a.created_at ?? 0) - (b.created_at ?? 0) || JSON.stringify(a).localeCompare(JSON.stringify(b));
  return Object.fromEntries(
    await Promise.all(tables.map(async ({ name }) => [name, (await server.sql(`select * from ${name}`)).sort(byAge)])),
  );
}

async function idsSince(server, before) {
  const known = new Set(idsIn(JSON.stringify(before)));
  const fresh = (rows) => rows.flatMap(({ id }) => idsIn(String(id))).filter((id) => !known.has(id));
  const tables = Object.entries(await dump(server)).map(([table, rows]) => [table, fresh(rows)]);
  return Object.fromEntries(tables.filter(([, ids]) => ids.length > 0));
}

const tablesByName = [
  [/^(asset|sourceAsset|replacementAsset)/, /^files$/],
  [/bucket/i, /^buckets$/],
  [/^session/, /^(upload_)?sessions$/],
  [/^file_id/, /^form_files$/],
  [/^grant/, /^signed_links$/],
  [/^job/, /^(jobs|schedules|conversions)$/],
  [/^delivery/, /deliveries$/],
  [/[tT]emp_?[kK]ey/, /^tempKeys$/],
];

/** The ids that may fit a slot: those of the tables that its name points to, or else one from every table. */
export function idsFor({ name }, ids) {
  const noun = name.replace(/_?ids?$/i, '');
  const pattern = tablesByName.find(([slot]) => slot.test(name))?.[1] ?? new RegExp(noun ? `${noun}e?s$` : '^$', 'i');
  const named = Object.keys(ids).filter((table) => pattern.test(table));
  return named.length > 0 ? named.flatMap((table) => ids[table].slice(0, 3)) : Object.values(ids).map(([id]) => id);
}

/** An `idFor` that fills the required slots only. */
export const requiredFrom = (ids) => (slot) => (slot.required ? idsFor(slot, ids)[0] : undefined);

/** What takes several steps to make. Its first file has everything that a file can have. */
async function addByHand(server, workspace) {
  const { owner, bucket } = workspace;
  const request = await workspace.addRequest();
  await request.send('new');
  const asset = `/api/assets/${request.file.assetId}`;
  const { key } = await owner.ok('GET', `/api/assets/object/${request.file.assetId}/stat`);
  await workspace.put(bucket, key, 'second');
  await owner.ok('POST', `${asset}/scheduled-revisions`, {
    body: { version: 1, publishAt: ahead(server, 86_400_000) },
  });
  await owner.ok('POST', `${asset}/signed-url`);
  await owner.ok('POST', '/api/shares', { body: { assetId: request.file.assetId } });
  for (const name of ['a.png', 'trashed.png']) await workspace.put(bucket, name, await picture());
  await owner.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'trashed.png', trash: true } });
  const submission = await (await workspace.addForm()).start();
  await submission.send('abc');
  await submission.finish();
  await (await workspace.addWidget()).send('abc');
  await owner.ok('POST', '/api/conversions', {
    body: { inputFormat: 'png', outputFormat: 'webp', filename: 'a.png', size: 8 },
  });
  await workspace.addMember('member');
}

/** A workspace with one of everything, and its `ids` by table. It calls every route that creates something. */
export async function seedWorkspace(server, operations, site) {
  const before = await dump(server);
  const workspace = await intakeWorkspace(server);
  await addByHand(server, workspace);
  const isListed = ({ path }) => operations.some((other) => other.method === 'GET' && other.path === path);
  const creators = operations.filter((entry) => entry.method === 'POST' && entry['x-access'].kind === 'workspace');
  for (const nested of [false, true]) {
    const idFor = requiredFrom(await idsSince(server, before));
    for (const operation of creators.filter(
      (entry) => entry.path.includes('{') === nested && (isListed(entry) || 201 in entry.responses),
    )) {
      await send(server.baseUrl, buildRequest(operation, { idFor, site }), workspace.owner.headers);
    }
  }
  // This one also gives the new webhook a delivery.
  await workspace.upload(workspace.bucket, 'last.txt', 'last');
  // A search brings the index up to date, which would otherwise look like a change later.
  await workspace.owner.ok('GET', '/api/assets/_search', { query: { q: 'last' } });
  const tempKeys = [await workspace.stage(workspace.bucket, 'staged')];
  return Object.assign(workspace, { ids: { ...(await idsSince(server, before)), tempKeys } });
}
