// npm runs this after an install in a checkout, before `npm pack`, and when it installs from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildStale } from './build-parts.js';
import { root } from './fingerprint.js';
import { markInstalled } from './install-stamp.js';

const isPacking = ['pack', 'publish'].includes(process.env.npm_command);
const hasBuildTools = existsSync(join(root, 'node_modules', 'esbuild'));

// This is the install that `npm start` would otherwise repeat.
if (hasBuildTools && ['ci', 'install'].includes(process.env.npm_command)) markInstalled();

if (hasBuildTools) await buildStale();
else if (isPacking) throw new Error('The package cannot be built without its development dependencies. Run `npm ci`.');
else console.error('holdfast: not building, since development dependencies were left out.');
