import { describe, test } from 'vitest';
import { findProgram } from './find-program.js';

export { findProgram };

export function missingNotice(names) {
  const missing = names.filter((name) => !findProgram(name));
  return missing.length > 0 && `needs ${missing.join(', ')}; install with scripts/install-programs.sh`;
}

/**
 * A `describe` that needs outside programs. Without them it is skipped by name; with CI=true it fails.
 * Its tag leaves it to `npm run test:slow`.
 */
export function describeWith(programs, title, body, { tags = ['programs'] } = {}) {
  const notice = missingNotice(programs);
  if (!notice) return describe(title, { tags }, body);
  test(title, { tags }, (context) => skipOrFail(context, `"${title}" ${notice}`));
}

export function skipOrFail(context, notice) {
  if (process.env.CI === 'true') throw new Error(notice);
  console.warn(`Skipped: ${notice}`);
  context.skip(notice);
}
