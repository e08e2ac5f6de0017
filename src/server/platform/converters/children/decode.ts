import iconv from 'iconv-lite';
import { decodeText, dosEncodings } from '../../../../contract/text.js';

/** Takes every encoding that the option `encoding` may name. */
export const decodeAs = (bytes: Uint8Array, encoding: string): string =>
  dosEncodings.includes(encoding) ? iconv.decode(Buffer.from(bytes), encoding) : decodeText(bytes, encoding);
