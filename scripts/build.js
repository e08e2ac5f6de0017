import { buildStale } from './build-parts.js';

await buildStale({ force: true, only: process.argv.slice(2) });
