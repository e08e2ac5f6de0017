const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Text for HTML or XML, without the control characters that XML cannot hold. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[&<>"]|[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, (character) => entities[character] ?? '');

/** A page that was decoded, and is about to be written as UTF-8. */
export const declaringUtf8 = (html: string): string =>
  html.replace(/(<meta[^>]{1,200}charset=["']?)[\w-]+/gi, '$1utf-8');
