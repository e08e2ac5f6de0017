import { readFile } from 'node:fs/promises';
import { fail } from '../../../http/errors.js';
import { errorCode } from '../../../platform/errors.js';

export const bundleFolder = new URL('../../../../web/', import.meta.url);

type Manifest = Record<string, { file: string; imports?: string[] }>;

/** The addresses that a page's head names. */
export interface EntryFiles {
  script: string;
  preloads: string[];
  stylesheet: string;
  icon: string;
}

let loaded: Manifest | undefined;

async function readManifest(): Promise<Manifest> {
  try {
    loaded ??= JSON.parse(await readFile(new URL('manifest.json', bundleFolder), 'utf8')) as Manifest;
    return loaded;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') fail(503, 'The web pages have not been built. Run `npm run build`.');
    throw error;
  }
}

/** `page` adds the code of one public page to the preloads, which saves the browser a round trip. */
export async function filesOf(entry: string, page?: string): Promise<EntryFiles> {
  const manifest = await readManifest();
  const address = (source: string) => `/${manifest[source]?.file}`;
  const needed = new Set([entry, ...Object.keys(manifest).filter((source) => source.endsWith(`/${page}.public.tsx`))]);
  for (const source of needed) for (const imported of manifest[source]?.imports ?? []) needed.add(imported);
  needed.delete(entry);
  return {
    script: address(entry),
    preloads: [...needed].map(address),
    stylesheet: address('style.css'),
    icon: address('ui/logo.svg'),
  };
}
