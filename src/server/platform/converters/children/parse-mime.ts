// Parses a MIME message whose labels may be missing or untrue.
import { isUtf8 } from 'node:buffer';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import type { Email } from 'postal-mime';
import { dosEncodings, encodingNamed } from '../../../../contract/text.js';
import { ConversionError, unknownEncoding } from '../conversion-error.js';
import type { ConversionSpec } from '../engines/engine.js';
import { decodeInput } from './read-text.js';

// postal-mime decodes with the global one, and Node's own takes Windows-1252 for Latin-1 in some releases.
Object.assign(globalThis, { TextDecoder });

const charsetLabel = /^(content-type:(?:.|\r?\n[ \t]){0,500}?charset\s*=\s*"?)([\w.:-]+)/gim;
/** The label for "not known" (RFC 1428). The parser reads such a part as UTF-8 if it is, or else as Windows-1252. */
const unknown = 'unknown-8bit';

const bodyOf = ({ html, text }: Email): string => html ?? text ?? '';

/** Old programs write headers as bare bytes, in the encoding of the body. */
function withUnicodeHeaders(source: Buffer, spec: ConversionSpec, label: string): Buffer {
  const end = source.toString('latin1').search(/\n\r?\n|$/);
  const head = source.subarray(0, end);
  if (isUtf8(head)) return source;
  const declared = /^(utf-?8|us-ascii)$/i.test(label) ? undefined : encodingNamed(label);
  return Buffer.concat([Buffer.from(decodeInput(head, spec, declared)), source.subarray(end)]);
}

export async function parseMime(bytes: Buffer, spec: ConversionSpec): Promise<Email> {
  const { default: PostalMime } = await import('postal-mime');
  const [first] = bytes.toString('latin1').matchAll(charsetLabel);
  if (!first) return PostalMime.parse(bytes.includes(0) ? bytes : decodeInput(bytes, spec));
  const named = spec.options.encoding;
  if (named && dosEncodings.includes(named)) {
    throw new ConversionError('invalid_option', `A message that states an encoding cannot be read as ${named}`);
  }
  const source = withUnicodeHeaders(bytes, spec, first[2] ?? '').toString('latin1');
  function parseDoubting(labels: RegExp): Promise<Email> {
    const relabel = (_: string, start: string, label: string) =>
      start + (named ?? (labels.test(label) ? unknown : label));
    return PostalMime.parse(Buffer.from(source.replace(charsetLabel, relabel), 'latin1'));
  }
  const mail = await parseDoubting(/^us-ascii$/i);
  // A sender may have written this sign. It came from bad bytes only if another reading does without it.
  if (!named && bodyOf(mail).includes('\uFFFD') && !bodyOf(await parseDoubting(/./)).includes('\uFFFD')) {
    throw unknownEncoding('The message is not in the encoding that it states', 'windows-1252, gbk or utf-8');
  }
  return mail;
}
