// Rewrites a ZIP that libarchive would misread or refuse: one with names in a code page, or packed with Deflate64.
import { isAscii, isUtf8 } from 'node:buffer';
import type { Entry } from '@zip.js/zip.js';
import { handleRequest } from './child.js';
import { deflate64, withZip, writeZip } from './open-zip.js';
import { decodeNames } from './zip-names.js';

const utf8Flag = 0x800;

/** Resolves with whether it wrote `output`. */
await handleRequest(({ input, output, options }) =>
  withZip(input, 'zip', async (entries) => {
    const isStated = (entry: Entry) => entry.extraFieldUnicodePath?.valid || (entry.rawBitFlag ?? 0) & utf8Flag;
    const unstated = entries.filter((entry) => !isStated(entry) && !isAscii(entry.rawFilename));
    // macOS and Linux write UTF-8 without saying so.
    const isUnicode = !options.encoding && unstated.every((entry) => isUtf8(entry.rawFilename));
    const legacy = isUnicode ? [] : unstated;
    const needsCopy = (entry: Entry) => entry.compressionMethod === deflate64 || !isUtf8(entry.rawFilename);
    if (legacy.length === 0 && !entries.some(needsCopy)) return false;

    const decoded = decodeNames(
      legacy.map((entry) => entry.rawFilename),
      options.encoding,
    );
    const names = new Map(legacy.map((entry, at) => [entry, decoded[at]]));
    await writeZip(
      output,
      entries.map((entry) => [(names.get(entry) ?? entry.filename).replaceAll('\\', '/'), entry]),
    );
    return true;
  }),
);
