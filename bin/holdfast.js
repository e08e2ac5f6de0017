#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('../dist/cli/main.js', import.meta.url);
if (!existsSync(main)) {
  console.error('holdfast: not built yet. Run `npm run build` in the checkout.');
  process.exit(1);
}
await import(main);
