const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Text for HTML or XML, without the control characters that XML cannot hold. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[&<>"]|[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, (character) => entities[character] ?? '');
