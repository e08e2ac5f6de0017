/** From what someone typed, such as "image/*, .pdf". */
export const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

const withDot = (rule: string): string => (rule.includes('/') ? rule : rule.replace(/^\*?\.?/, '.'));
const takesAll = (rules: string[]): boolean => rules.length === 0 || rules.includes('*') || rules.includes('*/*');

/** For a file input's `accept`. */
export const acceptOf = (rules: string[]): string | undefined =>
  takesAll(rules) ? undefined : rules.map(withDot).join();

export function describeTypes(rules: string[]): string {
  const plain = (rule: string) => (rule === 'image/*' ? 'images' : withDot(rule).replace(/^application\/|\/\*$/g, ''));
  return takesAll(rules) ? 'any type' : rules.map(plain).join(', ');
}

const aliases: Record<string, string> = { jpeg: 'jpg', tiff: 'tif', htm: 'html', markdown: 'md', yml: 'yaml' };

function extensionOf(name: string): string | undefined {
  const extension = /\.(\w+)$/.exec(name.trim())?.[1]?.toLowerCase();
  return aliases[extension ?? ''] ?? extension;
}

/** Whether two names promise the same kind of file. */
export const isSameKind = (name: string, other: string): boolean => extensionOf(name) === extensionOf(other);
