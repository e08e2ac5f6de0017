export const pluralize = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first few of a file's own names, for a message. */
export function listNames(names: string[], most = 5): string {
  const shown = names.slice(0, most).map((name) => (name.length > 50 ? `${name.slice(0, 49)}…` : name));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
