import { keyProblem, splitKey } from '../../files/index.js';
import { refuse } from '../protocol/errors.js';

const maxPartLength = 512;

/** A key that ends in a slash stands for a folder. */
export const isMarkerKey = (key: string): boolean => key.endsWith('/');

const problemOf = (key: string): string | null => keyProblem(isMarkerKey(key) ? `${key}_` : key);

/** Nothing is stored under any other key, so reads and deletes need not ask the database. */
export const canExist = (key: string): boolean => problemOf(key) === null;

export function requireWritableKey(key: string): void {
  const { parent, name } = splitKey(key);
  const tooLong = (text: string) => text.length > maxPartLength && [...text].length > maxPartLength;
  if (tooLong(parent.slice(0, -1)) || tooLong(name)) refuse('KeyTooLongError');
  const problem = problemOf(key);
  if (problem)
    refuse(problem.includes('longer') ? 'KeyTooLongError' : 'InvalidArgument', `The key is not valid: ${problem}`);
}

export function refuseMarkerContent(): never {
  return refuse('InvalidArgument', 'A key that ends in "/" marks a folder, and cannot have content');
}
