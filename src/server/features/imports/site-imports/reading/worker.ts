import { parentPort } from 'node:worker_threads';
import { readStylesheet } from './css.js';
import { readPage } from './html.js';
import { readRobots, readSitemap } from './site-files.js';

const readers = { page: readPage, stylesheet: readStylesheet, robots: readRobots, sitemap: readSitemap };
export type Readers = typeof readers;

parentPort?.on('message', ({ kind, input }: { kind: keyof Readers; input: never }) => {
  parentPort?.postMessage(readers[kind](input));
});
