import { isUtf8 } from 'node:buffer';
import { decodeText } from '../../../contract/text.js';
import { isTextual, typeByName } from './names.js';

/** By the byte order mark or, in Latin text without one, by the zero in every other byte. */
function utf16Order(head: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  if (head.length < 16) return undefined;
  const zeroAt = (parity: number) => head.subarray(0, 16).every((byte, at) => (byte === 0) === (at % 2 === parity));
  if (zeroAt(1)) return 'utf-16le';
  return zeroAt(0) ? 'utf-16be' : undefined;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tells binary data from text
const binaryCharacters = /[\x01-\x08\x0e-\x19\x1c-\x1f]/g;

/** The start of a file as text, or undefined if it is binary. Only its ASCII is sure to be right. */
export function asText(head: Buffer): string | undefined {
  const order = utf16Order(head);
  if (!order && head.includes(0)) return undefined;
  const text = order ? decodeText(head, order) : head.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  const isBinary = text.includes('\0') || (text.match(binaryCharacters)?.length ?? 0) > text.length / 100;
  return isBinary ? undefined : text;
}

/** Formats that may be all text, yet say what they are. */
const signatures: [RegExp, string][] = [
  [/^\s*%PDF-\d/, 'application/pdf'],
  [/^\{\\rtf/, 'application/rtf'],
  [/^%!PS/, 'application/postscript'],
];

/** The name of the first element, past any prolog, comments and doctype. */
function rootElement(text: string): string | undefined {
  const prolog = /\s*(?:<\?.*?\?>|<!--.*?-->|<!doctype[^[>]*(?:\[.*?\]\s*)?>)/isy;
  let end = 0;
  for (let part = prolog.exec(text); part; part = prolog.exec(text)) {
    if (/^\s*<!doctype\s+html/i.test(part[0])) return 'html';
    end = prolog.lastIndex;
  }
  return /^\s*<(?:[\w-]+:)?([\w-]+)[\s/>]/.exec(text.slice(end))?.[1]?.toLowerCase();
}

function markupType(text: string): string | undefined {
  const root = rootElement(text) ?? '';
  if (root === 'svg') return 'image/svg+xml';
  if (/^(html|head|body|script|iframe|meta|title|style|div|table|img|h1|p|a)$/.test(root)) return 'text/html';
  return text.startsWith('<?xml') ? 'application/xml' : undefined;
}

/** Text cannot show its subtype, so the extension picks it. Markup is recognised where the name is no help. */
export function textType(text: string, filename: string): string {
  const signed = signatures.find(([signature]) => signature.test(text));
  if (signed) return signed[1];
  const named = typeByName(filename);
  if (!isTextual(named)) return markupType(text) ?? 'text/plain';
  return named === 'image/svg+xml' && markupType(text) === 'text/html' ? 'text/html' : named;
}

/**
 * The charset to announce for text that begins with `start`. Null for a legacy encoding: the bytes do not
 * say which, and a wrong label would overrule the document's own and the browser's guess.
 */
export function charsetOf(start: Buffer, isWhole: boolean): string | null {
  const order = utf16Order(start);
  if (order) return order;
  // A sample may end within a character.
  const cuts = isWhole ? [0] : [0, 1, 2, 3];
  return cuts.some((cut) => isUtf8(start.subarray(0, start.length - cut))) ? 'utf-8' : null;
}
