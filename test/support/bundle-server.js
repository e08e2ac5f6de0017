// Node spends over a second of each start finding and linking the server's many modules. Tests start hundreds of
// servers, so they run the same built code joined into a few files. The CLI and the benchmarks run dist as it is.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { fingerprint, root, stampMatches } from '../../scripts/fingerprint.js';

const folder = join(root, 'node_modules/.cache/holdfast-test-server');
const entryPoints = ['test/support/server-process.js', 'test/support/server-parts.js'];

/** Libraries that every start loads, and that have no native code and read no files of their own. */
const bundledLibraries = /^(file-type|find-my-way|kysely|lru-cache|mime-types|pino|uuid|zod)(\/|$)/;

const isOwn = (path) => !path.startsWith(join(root, 'node_modules'));

const plugin = {
  name: 'holdfast',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) =>
      kind !== 'entry-point' && isOwn(importer) && !bundledLibraries.test(path) ? { external: true } : undefined,
    );
    // A module finds workers, migrations and pages by its own path, so it keeps the one that it has in dist.
    onLoad({ filter: /[\\/]dist[\\/]server[\\/]/ }, async ({ path }) => {
      const meta = JSON.stringify({ url: pathToFileURL(path), filename: path, dirname: dirname(path) });
      return { contents: (await readFile(path, 'utf8')).replaceAll('import.meta', () => `(${meta})`) };
    });
  },
};

/** Resolves with a folder that holds each entry point as `NAME.mjs`, and `openapi.json`. It is reused until they change. */
export async function bundleServer() {
  const inputs = ['dist/server', 'dist/contract', 'dist/sdk', 'package-lock.json', 'test/support'];
  const stamp = join(folder, 'stamp');
  const wanted = `${root} ${fingerprint(inputs)}`;
  if (stampMatches(stamp, wanted)) return folder;

  await rm(folder, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    // What the server imports on demand stays out of its start.
    splitting: true,
    keepNames: true,
    format: 'esm',
    platform: 'node',
    // Libraries in CommonJS need `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    plugins: [plugin],
    logLevel: 'error',
  });
  const { buildOpenApi } = await importServerParts(folder);
  const document = buildOpenApi({ baseUrl: 'http://localhost', deliveryUrl: 'http://localhost' });
  await writeFile(join(folder, 'openapi.json'), JSON.stringify(document));
  await writeFile(stamp, wanted);
  return folder;
}

export const importServerParts = (bundle) => import(pathToFileURL(join(bundle, 'server-parts.mjs')).href);
