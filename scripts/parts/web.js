import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import { filesUnder, root } from '../fingerprint.js';

export const inputs = ['src/web', 'src/sdk', 'src/contract'];
export const outputs = ['dist/web'];

async function precompress(file) {
  const bytes = await readFile(file);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  await writeFile(`${file}.br`, await promisify(brotliCompress)(bytes, { params }));
  await writeFile(`${file}.gz`, await promisify(gzip)(bytes, { level: 9 }));
}

/** Two entries, the dashboard and the public pages. The server writes their HTML from the manifest. */
export async function build() {
  const [vite, react, tailwind] = await Promise.all([
    import('vite'),
    import('@vitejs/plugin-react'),
    import('@tailwindcss/vite'),
  ]);
  const source = join(root, 'src/web');
  // Vite would otherwise ship React's development build when the tests start the build.
  process.env.NODE_ENV = 'production';
  await vite.build({
    configFile: false,
    root: source,
    publicDir: false,
    logLevel: 'warn',
    plugins: [react.default(), tailwind.default()],
    build: {
      outDir: join(root, 'dist/web'),
      emptyOutDir: true,
      assetsDir: 'static',
      manifest: 'manifest.json',
      license: { fileName: 'licenses.md' },
      // The CSP allows no data: URLs for fonts.
      assetsInlineLimit: 0,
      cssCodeSplit: false,
      // The first versions with light-dark().
      target: ['chrome123', 'firefox120', 'safari17.5'],
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      rolldownOptions: {
        input: { dashboard: join(source, 'dashboard.tsx'), public: join(source, 'public.tsx') },
        checks: { pluginTimings: false },
        // Lets a screen import the kit's index without pulling all of it into the first download.
        treeshake: {
          moduleSideEffects: [{ test: /src[\\/](web[\\/](ui|lib)|sdk|contract)[\\/]/, sideEffects: false }],
        },
      },
    },
  });
  // Vite lists the licences of scripts only.
  const fontLicense = await readFile(join(root, 'node_modules/@fontsource-variable/inter/LICENSE'), 'utf8');
  await appendFile(join(root, 'dist/web/licenses.md'), `\n## Inter (OFL-1.1)\n\n${fontLicense}`);
  const compressible = filesUnder('dist/web/static').filter((file) => /\.(js|css|svg)$/.test(file));
  await Promise.all(compressible.map((file) => precompress(join(root, file))));
}
