import { fail } from '../../../http/errors.js';

export const maxPathLength = 1024;
const maxNameLength = 512;
/** PostgreSQL cannot index a longer value. */
export const maxKeyBytes = 2560;

export interface KeyParts {
  key: string;
  parent: string;
  name: string;
}

export function splitKey(key: string): KeyParts {
  const cut = key.lastIndexOf('/') + 1;
  return { key, parent: key.slice(0, cut), name: key.slice(cut) };
}

/** `a/b/` gives `a/`, and `a/` the empty root. */
export const parentOf = (folder: string): string => splitKey(folder.slice(0, -1)).parent;

/** A folder as the API writes it: no leading slash, a trailing one, and empty for the root. */
export function asFolder(path: string): string {
  const inner = path.replace(/^\/+/, '');
  return inner === '' || inner.endsWith('/') ? inner : `${inner}/`;
}

/** Tidies a folder path as a person or a Windows program wrote it. */
export function normalizeFolder(path: string, refusal = 'Invalid upload path'): string {
  const segments = path.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.');
  if (segments.includes('..') || /\p{Cc}/u.test(path)) fail(422, refusal);
  return segments.map((segment) => `${segment}/`).join('');
}

/** Drops any directory part. */
export const baseName = (filename: string): string => filename.replace(/^.*[/\\]/s, '');

/** Why a key cannot name a file, or null if it can. */
export function keyProblem(key: string): string | null {
  if (/\p{Cc}/u.test(key)) return 'it holds a control character';
  if (/(^|\/)\.{0,2}(\/|$)/.test(key)) return 'it has an empty, "." or ".." part';
  if (key.length <= maxNameLength) return null;
  const { parent, name } = splitKey(key);
  if ([...name].length > maxNameLength) return `its name is longer than ${maxNameLength} characters`;
  if ([...parent].length > maxPathLength + 1) return `its folder path is longer than ${maxPathLength} characters`;
  return Buffer.byteLength(key) > maxKeyBytes ? `it is longer than ${maxKeyBytes} bytes` : null;
}

/** Keys are kept byte for byte: nothing is normalised. */
export function parseKey(key: string): KeyParts {
  const problem = keyProblem(key);
  return problem ? fail(422, `Invalid file name or key: ${problem}`) : splitKey(key);
}
