/** The entries of a list that was typed with commas, semicolons or spaces. */
export const listFrom = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

export const numberOrNull = (text: string): number | null => (text === '' ? null : Number(text));
