// First renders on all cores, from one process and from two workers, in turns.
import { median, report, withServer } from './support/index.js';
import { generatePhoto, perSecond } from './support/photos.js';

const rounds = 3;
const copies = 96;
const photo = await generatePhoto(1800, 1200);

async function furnish({ workspace }) {
  const bucket = await workspace.addBucket();
  const links = [];
  for (let copy = 0; copy < copies; copy++) links.push((await workspace.put(bucket, `${copy}.jpg`, photo)).url);
  return links;
}

async function compare(servers) {
  const links = await Promise.all(servers.map(furnish));
  for (const format of ['jpeg', 'webp']) {
    const rates = [[], []];
    // The first round only warms both up. Each asks for another width, so that nothing is stored yet.
    for (let round = 0; round <= rounds; round++) {
      for (const [at, server] of servers.entries()) {
        rates[at].push(await perSecond(links[at].map((link) => `${link}?w=${512 + round}&fm=${format}&q=82`)));
        await server.settle();
      }
    }
    const [alone, withWorkers] = rates.map((runs) => median(runs.slice(1)));
    const note = `${withWorkers.toFixed(1)} against ${alone.toFixed(1)} a second`;
    report(`First ${format}, two workers against none`, withWorkers / alone, { unit: '×', note });
  }
}

const withWorkers = (count, work) => withServer(work, { env: { HOLDFAST_WORKERS: String(count) }, pinned: false });
await withWorkers(0, (alone) => withWorkers(2, (shared) => compare([alone, shared])));
