import contentDisposition from 'content-disposition';

const needsNoEscape = /^[\w .,()+-]+$/;

/** An ASCII `filename` for old clients, and a `filename*` wherever that is not the whole name. */
export function dispositionFor(type: 'inline' | 'attachment', filename: string): string {
  if (needsNoEscape.test(filename)) return `${type}; filename="${filename}"`;
  const name = filename.replace(/[\p{Cc}/\\]/gu, '_') || 'file';
  const fallback = name
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .replace(/[^\x20-\x7e]|["%/\\]/gu, '_');
  return contentDisposition(name, { type, fallback });
}
