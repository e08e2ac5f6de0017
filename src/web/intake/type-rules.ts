/** From what someone typed, such as "image/*, .pdf". */
export const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

const aliases: Record<string, string> = { jpeg: 'jpg', tiff: 'tif', htm: 'html', markdown: 'md', yml: 'yaml' };

function extensionOf(name: string): string | undefined {
  const extension = /\.(\w+)$/.exec(name.trim())?.[1]?.toLowerCase();
  return aliases[extension ?? ''] ?? extension;
}

/** Whether two names promise the same kind of file. */
export const isSameKind = (name: string, other: string): boolean => extensionOf(name) === extensionOf(other);
