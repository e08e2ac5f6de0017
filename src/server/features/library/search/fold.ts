/** One spelling for what reads the same: composed accents, and no ligatures or full-width forms. */
export const normalize = (text: string): string => text.normalize('NFKC');

/** As `normalize`, without case. It keeps that text's length, so a position in one holds in the other. */
export const fold = (text: string): string => normalize(text).replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

/** Cut so that PostgreSQL can index it. No query is longer. */
export const foldName = (name: string): string => [...fold(name)].slice(0, 256).join('');

/**
 * Three private-use characters that stand for a workspace or bucket. Indexed beside the text, they are one more
 * trigram, with which SQLite skips other tenants' rows inside the index. A collision costs only time.
 */
export function scopeTokenOf(id: string): string {
  const digits = id.slice(-9).match(/.../g) ?? [];
  return String.fromCodePoint(...digits.map((three) => 0xe000 + Number.parseInt(three, 16)));
}
