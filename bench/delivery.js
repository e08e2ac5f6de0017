// A hot file from Holdfast and from nginx, in turns, each on one core with wrk on the other.
import { KiB, MiB, noise } from '../test/support/files.js';
import { median, report, withServer, wrk } from './support/index.js';
import { withNginx } from './support/nginx.js';

const rounds = 3;
const cases = [
  { name: '20KiB', size: 20 * KiB, connections: 64, atLeast: 0.3 },
  { name: '1MiB', size: MiB, connections: 16, atLeast: 0.9 },
  { name: '64MiB', size: 64 * MiB, connections: 4, atLeast: 0.9 },
];
const files = Object.fromEntries(cases.map(({ name, size }) => [name, noise(size)]));

await withNginx(files, (nginxUrl) =>
  withServer(async ({ workspace }) => {
    const bucket = await workspace.addBucket();
    for (const { name, connections, atLeast } of cases) {
      const url = (await workspace.put(bucket, name, files[name])).url.replace('localhost', '127.0.0.1');
      await wrk(url, { connections, seconds: 1 });
      const [ours, theirs] = [[], []];
      for (let round = 0; round < rounds; round++) {
        theirs.push(await wrk(`${nginxUrl}/${name}`, { connections }));
        ours.push(await wrk(url, { connections }));
      }
      const note = `${Math.round(median(ours))} against ${Math.round(median(theirs))} requests a second`;
      report(`${name} against nginx`, median(ours) / median(theirs), { unit: '×', atLeast, note });
    }
  }),
);
