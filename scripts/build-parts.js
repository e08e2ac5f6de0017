import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder, fingerprint, root, stampMatches } from './fingerprint.js';

/** Each file of scripts/parts exports `inputs` and `outputs` (paths) and `build()`. */
async function loadParts() {
  const files = filesUnder('scripts/parts');
  return Promise.all(
    files.map(async (file) => ({
      file,
      name: file.replace(/^.*[\\/]|\.js$/g, ''),
      ...(await import(new URL(`../${file}`, import.meta.url))),
    })),
  );
}

/** Builds the parts whose inputs changed, or with `force` all of them. `only` narrows it to some names. */
export async function buildStale({ force = false, only = [] } = {}) {
  const stamps = join(root, 'dist', '.stamps');
  mkdirSync(stamps, { recursive: true });
  for (const part of await loadParts()) {
    if (only.length > 0 && !only.includes(part.name)) continue;
    const stamp = join(stamps, part.name);
    const wanted = fingerprint([...part.inputs, part.file, 'package-lock.json']);
    const present = part.outputs.every((output) => filesUnder(output).length > 0);
    if (!force && present && stampMatches(stamp, wanted)) continue;
    for (const path of [stamp, ...part.outputs.map((output) => join(root, output))]) {
      rmSync(path, { recursive: true, force: true });
    }
    await part.build();
    writeFileSync(stamp, wanted);
  }
}
