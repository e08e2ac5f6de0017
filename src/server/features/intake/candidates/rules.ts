import { fail } from '../../../http/errors.js';
import { type Candidate as Described, matchesAcceptedTypes } from '../../../platform/file-types/index.js';
import { GiB } from '../../../platform/sizes.js';
import { baseName, keyProblem } from '../../library/files/index.js';

export const maxIntakeBytes = 2 * GiB;

export function requireAtMost(limit: number, size: number): void {
  if (size > limit) fail(413, `The file has ${size} bytes; at most ${limit} are accepted`);
}

const typeRule = /^(\*|\*\/\*|[a-z]+\/(\*|[\w.+-]+)|(\*?\.)?[\p{L}\d][\p{L}\d._+-]*)$/u;

/** Tidies accepted types as a person typed them, and refuses one that no file could match. */
export function readTypeRules(typed: string[]): string[] {
  const rules = [...new Set(typed.map((rule) => rule.trim().toLowerCase()).filter(Boolean))];
  const wrong = rules.find((rule) => rule.length > 128 || !typeRule.test(rule));
  if (wrong === undefined) return rules;
  return fail(422, `"${wrong.slice(0, 128)}" is not a media type, a wildcard such as image/* or an extension`);
}

export function requireAccepted(rules: string[], file: Described, status = 415): void {
  if (matchesAcceptedTypes(rules, file)) return;
  const subject = file.source === 'detected' ? `The content of this file is ${file.mime}, which` : 'This type of file';
  fail(status, `${subject} is not accepted. Accepted: ${rules.join(', ')}`);
}

/** The name without folders, or the invisible marks that make `fdp.exe` read as `exe.pdf`. */
export function readFilename(given: string): string {
  const name = baseName(given)
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, '')
    .trim();
  const problem = keyProblem(name);
  return problem ? fail(422, `Invalid file name: ${problem}`) : name;
}
