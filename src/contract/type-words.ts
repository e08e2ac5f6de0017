// File types in people's words. The dashboard, the public pages and the widget share them.

const families: Record<string, string> = { image: 'images', audio: 'sound', application: 'documents and other files' };

const formats: [subtype: RegExp, name: string][] = [
  [/^msword$|wordprocessingml/, 'Word'],
  [/ms-excel|spreadsheetml/, 'Excel'],
  [/ms-powerpoint|presentationml/, 'PowerPoint'],
  [/opendocument/, 'OpenDocument'],
  [/^plain$/, 'plain text'],
  [/^quicktime$/, 'MOV'],
  [/^octet-stream$/, 'binary files'],
];

const formatName = (subtype: string): string =>
  formats.find(([pattern]) => pattern.test(subtype))?.[1] ??
  subtype.replace(/^x-|^vnd\.(.*\.)?|\+\w+$/g, '').toUpperCase();

/** Such as "a picture (PNG)" for `image/png`. */
function kindOfFile(family: string, subtype: string): string {
  const format = formatName(subtype);
  if (family === 'image') return `a picture (${format})`;
  if (family === 'video' || family === 'audio') return `${family === 'video' ? 'a video' : 'sound'} (${format})`;
  if (subtype === 'html') return 'a web page';
  if (family === 'text') return 'text';
  if (/officedocument|opendocument|^msword|^vnd\.ms-(excel|powerpoint)/.test(subtype)) return 'an office document';
  return ['pdf', 'zip'].includes(subtype) ? `a ${format} file` : 'another kind of file';
}

const withDot = (rule: string): string => (rule.includes('/') ? rule : rule.replace(/^\*?\.?/, '.'));
const takesAll = (rules: string[]): boolean => rules.length === 0 || rules.includes('*') || rules.includes('*/*');

/** For a file input's `accept`. */
export const acceptOf = (rules: string[]): string => (takesAll(rules) ? '' : rules.map(withDot).join());

function describeRule(rule: string): string {
  const [family = '', subtype] = rule.split('/');
  if (subtype === undefined) return withDot(rule);
  if (subtype === '*') return families[family] ?? family;
  return rule === 'audio/mpeg' ? 'MP3' : formatName(subtype);
}

export const describeTypes = (rules: string[]): string =>
  takesAll(rules) ? 'any type' : [...new Set(rules.map(describeRule))].join(', ');

/** Rewords the server's refusals of a file's type, and leaves any other text as it is. */
export const withPlainTypes = (text: string): string =>
  text
    .replace(
      /The content of this file is (\w+)\/(\S+), which/,
      (_, family, subtype) => `By its content this is ${kindOfFile(family, subtype)}, which`,
    )
    .replace(
      /File type not allowed by bucket policy: (\w+)\/(\S*\w)/,
      (_, family, subtype) => `By its content this is ${kindOfFile(family, subtype)}, which the bucket does not accept`,
    )
    .replace(
      /File content does not match its type: declared as .+, but it is (\w+)\/(\S*\w)/,
      (_, family, subtype) => `By its content this is ${kindOfFile(family, subtype)}, which does not match its name`,
    )
    .replace(
      /This was sent as \S+, but is (\w+)\/(\S*\w)/,
      (_, family, subtype) => `By its content this is ${kindOfFile(family, subtype)}`,
    )
    .replace(/(?<=^Only ).*\/.*(?= files are accepted)/, (types) =>
      types.replace(/\w+\/[^,]+/g, (type) => describeRule(type) || 'certain other'),
    )
    .replace(/(?<=is not accepted\. Accepted: ).+/, (rules) => describeTypes(rules.split(', ')));
