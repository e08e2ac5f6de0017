import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { decodeText } from '../../contract/text.js';
import { StartupError } from '../platform/errors.js';

/** The variables of a `.env` file, or none if there is no such file. */
export function readEnvFile(path: string): Record<string, string> {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {};
    throw new StartupError(`Cannot read ${path}: ${(error as Error).message}`);
  }
  return parse(decodeText(bytes));
}
