// npm run bench [-- name…]. Without a name it runs `traffic` and `s3`; `all` runs every one in turn.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('.', import.meta.url));
const available = readdirSync(folder)
  .filter((file) => file.endsWith('.js') && file !== 'run.js')
  .map((file) => file.slice(0, -3));
const asked = process.argv.length > 2 ? process.argv.slice(2) : ['traffic', 's3'];
const names = asked.includes('all') ? available : asked;
const unknown = names.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${available.join(', ')}, all.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const name of names) {
  console.log(`\n${name}`);
  if (spawnSync(process.execPath, [`${folder}${name}.js`], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
