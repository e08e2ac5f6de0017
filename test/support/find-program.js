import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const debianPostgres = '/usr/lib/postgresql';
const folders = [
  join(process.env.HOLDFAST_TOOLS_DIR ?? join(root, '.tools'), 'bin'),
  ...process.env.PATH.split(delimiter),
  '/usr/sbin',
  ...(existsSync(debianPostgres) ? readdirSync(debianPostgres).map((major) => join(debianPostgres, major, 'bin')) : []),
];

/** The full path of an outside program, or undefined. */
export const findProgram = (name) => folders.map((folder) => join(folder, name)).find(existsSync);
