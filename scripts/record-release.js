// Records in test/released what a release promises to keep. See docs/releasing.md.
import { writeFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { makeFixtures } from './release/fixtures.js';
import { hashMigrations } from './release/migrations.js';
import { describeSurface } from './release/surface.js';

const [checkout, format] = process.argv.slice(2);
if (!checkout) {
  console.error('Usage: node scripts/record-release.js BUILT_CHECKOUT [FORMAT_NUMBER]');
  process.exit(2);
}
const root = pathToFileURL(`${checkout}/`);
const save = (name, text) => writeFile(new URL(`../test/released/${name}`, import.meta.url), `${text}\n`);

await save('migrations.json', JSON.stringify(await hashMigrations(root), null, 2));
await save('surface.json', JSON.stringify(await describeSurface(root), null, 2));
if (format) await makeFixtures(root, fileURLToPath(new URL(`../test/released/format-${format}`, import.meta.url)));
// The release's mock servers are still listening.
process.exit();
