import { isTypeMismatch } from './mismatch.js';
import { canonicalType, typeByName } from './names.js';

export interface Candidate {
  mime: string;
  filename: string;
  /** Whether `mime` is the sender's claim, before the upload, or what the bytes showed. */
  source: 'declared' | 'detected';
}

/** Browsers declare whatever the system has registered: for a CSV, Excel's type or none. So the name counts too. */
export function possibleTypes({ mime, filename, source }: Candidate): string[] {
  const type = canonicalType(mime);
  const named = canonicalType(typeByName(filename));
  if (source === 'detected' || isTypeMismatch(type, named)) return [type];
  return [type, named];
}

function matchesType(rule: string, type: string): boolean {
  if (rule === '*/*') return true;
  return /[/*]$/.test(rule) ? type.startsWith(rule.replace(/\*$/, '')) : type === canonicalType(rule);
}

/** The name alone does not make a program a `.pdf`. */
function matchesExtension(rule: string, { mime, filename, source }: Candidate): boolean {
  const suffix = `.${rule.replace(/^\*?\./, '')}`;
  if (!filename.toLowerCase().endsWith(suffix)) return false;
  return source === 'declared' || !isTypeMismatch(typeByName(filename), mime);
}

/** Whether any rule takes the file: a type (`text/csv`), a wildcard (`image/*`) or an extension (`.pdf`). No rules take all. */
export function matchesAcceptedTypes(rules: readonly string[], candidate: Candidate): boolean {
  const given = rules.map((rule) => rule.trim().toLowerCase()).filter(Boolean);
  if (given.length === 0 || given.includes('*')) return true;
  const types = possibleTypes(candidate);
  return given.some((rule) =>
    rule.includes('/') ? types.some((type) => matchesType(rule, type)) : matchesExtension(rule, candidate),
  );
}
