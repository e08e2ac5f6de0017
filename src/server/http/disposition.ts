import contentDisposition from 'content-disposition';

/** An ASCII `filename` for old clients, and a `filename*` wherever that is not the whole name. */
export function dispositionFor(type: 'inline' | 'attachment', filename: string): string {
  const name = filename.replace(/[\p{Cc}/\\]/gu, '_') || 'file';
  const fallback = name
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .replace(/[^\x20-\x7e]|["%/\\]/gu, '_');
  return contentDisposition(name, { type, fallback });
}
