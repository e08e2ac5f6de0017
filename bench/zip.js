// The server's memory while a 5 GiB folder downloads as a ZIP. The archive is then read back by another library.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { MiB, noise } from '../test/support/files.js';
import { fillStatements } from '../test/support/fill-bucket.js';
import { memoryOf, millisecondsOf, report, withServer } from './support/index.js';

const count = 320;
const bytes = noise(16 * MiB);

/** The last entry lies beyond 4 GiB, where only a correct ZIP64 archive can point. */
async function verify(path) {
  const zip = await promisify(yauzl.open)(path, { autoClose: false });
  const entries = [];
  await new Promise((resolve, reject) =>
    zip
      .on('entry', (entry) => entries.push(entry))
      .on('end', resolve)
      .on('error', reject),
  );
  const last = await buffer(await promisify(zip.openReadStream.bind(zip))(entries.at(-1)));
  zip.close();
  if (entries.length !== count || !last.equals(bytes)) throw new Error('The archive differs from the folder');
}

await withServer(
  async (server) => {
    const { workspace, pid } = server;
    const bucketId = await workspace.addBucket();
    const { assetId: like } = await workspace.put(bucketId, 'large/first', bytes);
    await server.sql(fillStatements({ like, to: count - 1, parent: "'large/'", name: "'part-' || n" }));
    const { url } = await workspace.api.ok('POST', '/api/archives', {
      body: { folders: [{ bucketId, path: 'large' }] },
    });

    /** The highest reading during each GiB. */
    const peaks = [];
    async function* watch(body) {
      let received = 0;
      let nextReading = 0;
      for await (const chunk of body) {
        received += chunk.length;
        const gibibyte = Math.min(4, Math.floor(received / MiB / 1024));
        if (received >= nextReading) {
          peaks[gibibyte] = Math.max(peaks[gibibyte] ?? 0, memoryOf(pid));
          nextReading += 8 * MiB;
        }
        yield chunk;
      }
    }
    const path = join(server.folder, 'large.zip');
    const time = await millisecondsOf(async () => pipeline((await fetch(url)).body, watch, createWriteStream(path)));
    await verify(path);
    const note = `in each GiB: ${peaks.map(Math.round).join(', ')}; ${Math.round((5120 * 1000) / time)} MiB/s`;
    report('Peak memory, 5 GiB ZIP', memoryOf(pid, { peak: true }), { unit: 'MiB', under: 300, note });
    report('The fifth GiB against the first', peaks[4] / peaks[0], { unit: '×', under: 1.1 });
  },
  { pinned: false },
);
