/** With a number and an extension, a name still fits the 255 bytes that file systems take. */
const maxStemBytes = 220;
const devices = /^(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)/i;

function shorten(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxStemBytes));
  return text.slice(0, read);
}

/** One path segment that Windows, macOS and Linux all take as it is. */
function sanitizeName(name: string): string {
  const plain = name
    .normalize('NFC')
    .replace(/[\p{Cc}\p{Bidi_Control}/\\:*?"<>|]/gu, '_')
    .replace(/[. ]$/, '_');
  return devices.test(plain) || plain === '' ? `_${plain}` : plain;
}

/** Gives each file of one archive a name that stays in the folder and, whatever its capitals, is no other's. */
export function archiveNamer(): (name: string) => string {
  /** For each name given out, the next number to try for it. */
  const taken = new Map<string, number>();
  const fold = (name: string) => name.toLowerCase().toUpperCase().normalize('NFD');
  return (wanted) => {
    const safe = sanitizeName(wanted);
    const extension = /(?<=.)(\.tar)?\.[a-z0-9]{1,16}$/i.exec(safe)?.[0] ?? '';
    const stem = shorten(safe.slice(0, safe.length - extension.length));
    const first = sanitizeName(stem + extension);
    let name = first;
    let copy = taken.get(fold(first)) ?? 2;
    while (taken.has(fold(name))) name = `${stem} (${copy++})${extension}`;
    taken.set(fold(name), 2).set(fold(first), copy);
    return name;
  };
}

/**
 * As `archiveNamer`, for paths with folders. They must come sorted, so that a folder is done with once it is left and
 * its names can be forgotten. `top` names what is at the top.
 */
export function treeNamer(top = archiveNamer()): (path: string) => string {
  const open: { given: string; safe: string; nameFor: typeof top }[] = [];
  return (path) => {
    const folders = path.split('/');
    const name = folders.pop() as string;
    const firstLeft = open.findIndex(({ given }, depth) => given !== folders[depth]);
    if (firstLeft >= 0) open.length = firstLeft;
    const innermost = () => open.at(-1)?.nameFor ?? top;
    for (const given of folders.slice(open.length))
      open.push({ given, safe: innermost()(given), nameFor: archiveNamer() });
    return [...open.map(({ safe }) => safe), innermost()(name)].join('/');
  };
}
