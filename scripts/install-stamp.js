import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint, root, stampMatches } from './fingerprint.js';

const stamp = join(root, 'node_modules', '.holdfast-install');

/** Native addons are compiled for one Node ABI, so a new major needs a new install. */
const wanted = () => `${fingerprint(['package-lock.json'])} ${process.versions.modules}`;

export const isInstalled = () => stampMatches(stamp, wanted());
export const markInstalled = () => writeFileSync(stamp, wanted());
