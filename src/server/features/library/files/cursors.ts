import type { z } from 'zod';
import { fail } from '../../../http/errors.js';

export const encodeCursor = (position: (string | number)[]): string =>
  Buffer.from(JSON.stringify(position)).toString('base64url');

export function decodeCursor<Schema extends z.ZodType>(schema: Schema, cursor: string): z.output<Schema> {
  try {
    const json = Buffer.from(cursor, 'base64url').toString();
    // PostgreSQL takes no NUL in text, and no name holds one.
    return schema.parse(
      JSON.parse(json, (_, value) => (typeof value === 'string' && value.includes('\0') ? null : value)),
    );
  } catch {
    return fail(422, 'Invalid cursor');
  }
}
