import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

export const readHead = (path: string, length: number): Promise<Buffer> =>
  buffer(createReadStream(path, { end: length - 1 }));
