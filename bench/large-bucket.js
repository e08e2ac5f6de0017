// Listing, stat and search in a bucket of a million files, and delivery while a folder of 100,000 is renamed.
// Filling takes minutes. With `--keep FOLDER` a run either fills, from where the last one stopped, or measures.
// `--database URL` uses an empty PostgreSQL database, and `--files N` another multiple of 250,000 (there, of 5,000).
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fillStatements } from '../test/support/fill-bucket.js';
import { clientCore, median, millisecondsOf, percentile, pin, report, serverCore } from './support/index.js';
import { chunk, database, files, keep, withLargeInstall } from './support/large-install.js';

const inFolder = files / 10;
const words = ['invoice', 'holiday', 'banner', 'contract', 'portrait', 'summary', 'product'];
const nameOf = (n) => `${words[n % words.length]}-${n}.jpg`;
const nameInSql = `case n % ${words.length} ${words.map((word, index) => `when ${index} then '${word}'`).join(' ')} end || '-' || n || '.jpg'`;

async function setUp(server) {
  const workspace = await server.addWorkspace();
  const bucket = await workspace.addBucket();
  const { assetId } = await workspace.put(bucket, 'flat/first.txt', 'delivered');
  await workspace.api.ok('POST', `/api/assets/${bucket}/folders`, { query: { path: 'moving' } });
  return { apiKey: workspace.apiKey, bucket, assetId };
}

async function fill(server, { assetId }) {
  const [{ present }] = await server.sql('select count(*) as present from files');
  for (let from = present; from <= files; from += chunk) {
    const parent = from <= inFolder ? `'moving/'` : `'flat/'`;
    await server.sql(fillStatements({ like: assetId, from, to: from + chunk - 1, parent, name: nameInSql }));
  }
  while ((await server.sql('select 1 from search_queue limit 1')).length > 0) await sleep(1000);
  if (database) await server.sql('analyze');
}

async function measure(server, { apiKey, bucket, assetId }) {
  async function call(path, query = {}, method = 'GET') {
    const response = await fetch(`${server.baseUrl}/api/assets/${path}?${new URLSearchParams(query)}`, {
      method,
      headers: { 'X-API-Key': apiKey },
    });
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    return response.json();
  }
  async function time(name, under, runs, work) {
    const times = [];
    for (let run = 0; run < runs; run++) times.push(await millisecondsOf(() => work(run)));
    report(name, median(times), { unit: 'ms', under, note: `slowest of ${runs}: ${Math.max(...times).toFixed(1)}` });
  }
  const someNumber = (run) => inFolder + 1 + ((run * 104_729) % (files - inFolder));

  let cursor = '';
  for (const limit of [100, 1000]) {
    await time(`a page of ${limit} in a folder of ${files - inFolder}`, 20, 50, async () => {
      ({ nextCursor: cursor } = await call(`${bucket}/objects`, { prefix: 'flat', limit, cursor: cursor ?? '' }));
    });
  }
  await time('a page of 100 of the workspace', 20, 50, () => call('objects', { limit: 100 }));
  await time("a folder's revision", 20, 50, () => call(`${bucket}/objects`, { prefix: 'flat', rev_only: true }));
  await time('stat by key', 20, 50, (run) =>
    call(`${bucket}/objects/stat`, { key: `flat/${nameOf(someNumber(run))}` }),
  );
  await time('stat by asset id', 20, 50, () => call(`object/${assetId}/stat`));
  const searches = [
    ['a whole name', (run) => nameOf(someNumber(run)), true],
    ['the middle of one name', (run) => nameOf(someNumber(run)).slice(3, -2), true],
    ['part of one name in seven', (run) => words[run % words.length].slice(1), true],
    ['part of every name', () => '.jpg', true],
    ['no name', (run) => `holiday-x${run}`, false],
    ['no name, two letters', () => 'zq', false],
    ['two letters of one name in seven', (run) => words[run % words.length].slice(2, 4), true],
  ];
  for (const [name, query, isFound] of searches) {
    await time(`search for ${name}`, 200, 9, async (run) => {
      const { items } = await call('_search', { q: query(run) });
      if (items.length > 0 !== isFound) throw new Error(`Wrong results for ${query(run)}`);
    });
  }

  async function deliverDuring(work) {
    let isOver = false;
    const over = work.finally(() => {
      isOver = true;
    });
    const times = [];
    while (!isOver) {
      times.push(
        await millisecondsOf(async () => {
          if ((await (await fetch(`${server.deliveryUrl}/a/${assetId}`)).text()) !== 'delivered')
            throw new Error('Delivery failed');
        }),
      );
      await sleep(2);
    }
    return [await over, times];
  }
  const [, idle] = await deliverDuring(sleep(1000));
  const from_path = (await call(`${bucket}/objects`)).folders.find(({ name }) => name !== 'flat').path;
  const began = performance.now();
  const [{ moved }, busy] = await deliverDuring(
    call(`${bucket}/folders/rename`, { from_path, to_path: `moved-${Date.now() % 1000}` }, 'POST'),
  );
  if (moved !== inFolder) throw new Error(`${moved} files were moved`);
  report(`renaming a folder of ${inFolder} files`, (performance.now() - began) / 1000, { unit: 's' });
  report('delivery meanwhile, median', median(busy), { unit: 'ms', note: `idle: ${median(idle).toFixed(1)}` });
  report('delivery meanwhile, 99th percentile', percentile(busy, 0.99), { unit: 'ms', under: 100 });
  report('delivery meanwhile, slowest', Math.max(...busy), { unit: 'ms', under: 500, note: `of ${busy.length}` });
}

const record = keep && join(keep, 'bucket.json');
const kept = record && existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : undefined;
const remember = (state) => record && writeFileSync(record, JSON.stringify(state));
await withLargeInstall(async (server) => {
  const state = kept ?? (await setUp(server));
  if (!state.isFilled) {
    remember(state);
    await fill(server, state);
    if (keep) return remember({ ...state, isFilled: true });
  }
  pin(server.pid, serverCore);
  pin(process.pid, clientCore);
  await measure(server, state);
});
