export const conversionCategories = [
  'image',
  'document',
  'spreadsheet',
  'presentation',
  'email',
  'audio',
  'video',
  'archive',
  'ebook',
] as const;
export type ConversionCategory = (typeof conversionCategories)[number];

const aliases = new Map([
  ['jpeg', 'jpg'],
  ['tif', 'tiff'],
  ['tgz', 'tar.gz'],
  ['htm', 'html'],
  ['heif', 'heic'],
]);

/** `.JPEG` reads as `jpg`. */
export function normalizeFormat(name: string): string {
  const format = name.trim().toLowerCase().replace(/^\./, '');
  return aliases.get(format) ?? format;
}

const extension = /\.(tar\.gz|[a-z0-9]{1,5})$/i;

/** The format that a file's name claims; empty if it has no extension. */
export const formatOfName = (filename: string): string => normalizeFormat(extension.exec(filename)?.[1] ?? '');

export const convertedName = (filename: string, format: string): string =>
  `${filename.replace(extension, '') || 'converted'}.${format}`;

/** Every ending that marks a file as being of `format`. */
export const extensionsOf = (format: string): string[] => [
  format,
  ...[...aliases].filter(([, meaning]) => meaning === format).map(([alias]) => alias),
];

/** What `format` can become. Plain text is both a document and an ebook. */
export const outputsFor = (groups: readonly { inputs: string[]; outputs: string[] }[], format: string): string[] => [
  ...new Set(groups.filter((group) => group.inputs.includes(format)).flatMap((group) => group.outputs)),
];
