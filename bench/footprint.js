// What an idle server takes, how long it needs to start, and what ten times the files add to a request.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fillStatements } from '../test/support/fill-bucket.js';
import { root } from '../test/support/find-program.js';
import { outerEnvironment } from '../test/support/test-node.js';
import { median, memoryOf, millisecondsOf, report, withServer } from './support/index.js';
import { must, presignerFor, s3KeyOf } from './support/presign.js';

const few = 5000;
const many = 50_000;
const rounds = 300;

/** Runs the real command until it is ready, and then `whileIdle`. Resolves with the milliseconds to readiness. */
async function timeStart(server, env, whileIdle) {
  const options = { cwd: server.folder, env: { ...outerEnvironment, ...server.env, ...env }, stdio: 'ignore' };
  const began = performance.now();
  const child = spawn(process.execPath, [join(root, 'bin/holdfast.js'), 'serve'], options);
  try {
    while (!(await fetch(`${server.baseUrl}/readyz`).catch(() => ({}))).ok) {
      if (child.exitCode !== null) throw new Error('The server did not start');
      await sleep(10);
    }
    const elapsed = performance.now() - began;
    await whileIdle?.(child.pid);
    return elapsed;
  } finally {
    if (child.kill()) await once(child, 'exit');
  }
}

/** Fills a bucket, and resolves with the requests to time, each a function of the round. */
async function furnish(server, count) {
  const { workspace } = server;
  const bucket = await workspace.addBucket({ slug: 'bench' });
  const presign = presignerFor(await s3KeyOf(server));
  const { assetId } = await workspace.put(bucket, 'flat/first.txt', 'delivered');
  await server.sql(fillStatements({ like: assetId, to: count, parent: `'flat/'`, name: `'file-' || n || '.txt'` }));
  while ((await server.sql('select 1 from search_queue limit 1')).length > 0) await sleep(200);
  await server.settle();
  const files = await server.sql(`select id, key from files order by id limit ${rounds}`);
  const get = async (url) => {
    const response = await fetch(url, { headers: workspace.api.headers });
    if (!response.ok) throw new Error(`${url} gave ${response.status}`);
    await response.arrayBuffer();
  };
  const objects = `${server.baseUrl}/api/assets/${bucket}/objects`;
  return {
    'a link not asked for before': (round) => get(workspace.linkTo(files[round].id)),
    'a stat by key': (round) => get(`${objects}/stat?key=${files[round].key}`),
    'a page of 100': () => get(`${objects}?prefix=flat&limit=100`),
    'an upload': (round) => workspace.put(bucket, `flat/new-${round}.txt`, `bytes ${round}`),
    'an S3 PUT': (round) => must(presign('PUT', `/flat/put-${round}.txt`), { method: 'PUT', body: `bytes ${round}` }),
  };
}

async function compare(small, large) {
  const installs = [await furnish(small, few), await furnish(large, many)];
  for (const name of Object.keys(installs[0])) {
    const times = [[], []];
    // Taking turns spreads the machine's moods over both.
    for (let round = 0; round < rounds; round++) {
      for (const [at, requests] of installs.entries())
        times[at].push(await millisecondsOf(() => requests[name](round)));
    }
    const [before, after] = times.map(median);
    const note = `${before.toFixed(2)} ms with ${few} files, ${after.toFixed(2)} ms with ${many}`;
    report(name, after / before, { unit: '×', under: 1.5, note });
  }
  await Promise.all([small.halt(), large.halt()]);

  const first = await timeStart(small, { HOLDFAST_DATA_DIR: join(small.folder, 'new') });
  report('first start, on an empty folder', first, { unit: 'ms', under: 2000 });
  const idle = async (pid) =>
    report('memory, idle for 5 s', await sleep(5000).then(() => memoryOf(pid)), { unit: 'MiB', under: 150 });
  const starts = [await timeStart(large), await timeStart(large), await timeStart(large, {}, idle)];
  report(`start with ${many} files, median of 3`, median(starts), { unit: 'ms', under: 2000 });
}

await withServer((small) => withServer((large) => compare(small, large)));
