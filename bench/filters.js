// Filters by tag, type, size and date in a workspace of a million files.
// Filling takes minutes. With `--keep FOLDER` the first run fills and later ones measure.
// `--database URL` uses an empty PostgreSQL database, and `--files N` another multiple of 50,000.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fillStatements } from '../test/support/fill-bucket.js';
import { median, millisecondsOf, report } from './support/index.js';
import { chunk, database, files, keep, withLargeInstall } from './support/large-install.js';

/** Each tag is on one file in so many. */
const tags = { sale: 10, red: 7, rare: 10_000 };

async function fill(server) {
  const workspace = await server.addWorkspace();
  const { assetId: like } = await workspace.put(await workspace.addBucket(), 'first.txt', 'x');
  // Names are not searched here, and indexing them would take longer than all the rest.
  const skipSearch = 'delete from search_queue';
  for (let from = 1; from <= files; from += chunk) {
    await server.sql([
      ...fillStatements({ like, from, to: from + chunk - 1, parent: "''", name: "'' || n" }),
      skipSearch,
    ]);
  }
  const oneIn = (share) => `id <> '${like}' and cast(nullif(name, 'first.txt') as bigint) % ${share} = 0`;
  for (const [tag, share] of Object.entries(tags)) {
    await server.sql(`insert into file_tags (file_id, folded, tag, workspace_id, listing_id)
      select id, '${tag}', '${tag}', workspace_id, listing_id from files where ${oneIn(share)}`);
  }
  const details = JSON.stringify({ alt: null, description: null, tags: ['sale'], fields: {} });
  await server.sql([
    `insert into file_details (file_id, details) select id, '${details}' from files where ${oneIn(tags.sale)}`,
    `update files set current_mime = 'video/mp4', current_size = 1000000, updated_at = 1000 where ${oneIn(1001)}`,
    skipSearch,
  ]);
  if (database) await server.sql('analyze');
  return workspace.apiKey;
}

async function measure(server, apiKey) {
  const cases = [
    ['a tag of one file in ten', 'tag=sale', 100],
    ['a tag of one in 10,000', 'tag=rare', Math.min(100, files / tags.rare)],
    ['a tag of none', 'tag=none', 0],
    ['two common tags', 'tag=sale&tag=red', 100],
    ['a common tag and a rare type', 'tag=sale&type=video', Math.min(100, Math.floor(files / 10_010))],
    ['the type of nearly all', 'type=text', 100],
    ['a size of one in 1,001', 'min_size=1000', Math.min(100, Math.floor(files / 1001))],
    ['a date of one in 1,001', 'modified_before=2000-01-01', Math.min(100, Math.floor(files / 1001))],
  ];
  for (const [name, query, expected] of cases) {
    const times = [];
    const ask = async () => {
      const url = `${server.baseUrl}/api/assets/objects?limit=100&${query}`;
      const { items } = await (await fetch(url, { headers: { 'X-API-Key': apiKey } })).json();
      if (items?.length !== expected) throw new Error(`${query} gave ${items?.length} files, not ${expected}`);
    };
    for (let run = 0; run < 21; run++) times.push(await millisecondsOf(ask));
    report(name, median(times), { unit: 'ms', under: 50, note: `slowest of 21: ${Math.max(...times).toFixed(1)}` });
  }
}

const record = keep && join(keep, 'api-key');
await withLargeInstall(async (server) => {
  if (!keep) return measure(server, await fill(server));
  if (existsSync(record)) return measure(server, readFileSync(record, 'utf8'));
  writeFileSync(record, await fill(server));
});
