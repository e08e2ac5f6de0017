import { keyProblem, splitKey } from '../../library/files/index.js';
import { refuse } from '../protocol/errors.js';

const maxPartLength = 512;

/** A key that ends in a slash stands for a folder. */
export const isMarkerKey = (key: string): boolean => key.endsWith('/');

/** Bytes under a folder's own key are a file in that folder, so that quota, scanning and encryption hold for them. */
export const folderContentName = '.folder-content';

/** The key of the file that holds an object's bytes. */
export const fileKeyOf = (key: string): string => (isMarkerKey(key) ? key + folderContentName : key);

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
