import type { Address } from 'postal-mime';
import { encrypted, unreadable } from '../conversion-error.js';
import { decodeAs } from './read-text.js';

export interface Attachment {
  name: string;
  type: string;
  contentId: string | undefined;
  content: Uint8Array;
}

export interface Mail {
  /** In the order in which they are shown. */
  headers: Record<'Subject' | 'From' | 'To' | 'Cc' | 'Date', string | undefined>;
  html: string | undefined;
  text: string | undefined;
  attachments: Attachment[];
}

const person = (name = '', address = ''): string =>
  name && address && name !== address ? `${name} <${address}>` : name || address;

const people = (list: Address[] = []): string =>
  list
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) => person(name, address))
    .join(', ');

/** These are control characters only where Windows-1252 was read as Latin-1. */
async function fixEncoding(text: string | undefined): Promise<string | undefined> {
  if (!text || !/[\x80-\x9f]/.test(text)) return text;
  const meant = await decodeAs(
    Uint8Array.from({ length: 32 }, (_, at) => 0x80 + at),
    'windows-1252',
  );
  return text.replace(/[\x80-\x9f]/g, (character) => meant.charAt(character.charCodeAt(0) - 0x80));
}

async function readEml(bytes: Buffer): Promise<Mail> {
  const { default: PostalMime } = await import('postal-mime');
  const mail = await PostalMime.parse(bytes.subarray(bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0));
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value;
  if (!['from', 'to', 'subject', 'date'].some(header)) throw unreadable('eml', 'it has no mail headers');
  if (/multipart\/encrypted|enveloped-data/i.test(header('content-type') ?? '')) throw encrypted('S/MIME or PGP');
  return {
    headers: {
      Subject: await fixEncoding(mail.subject),
      From: await fixEncoding(people(mail.from && [mail.from])),
      To: await fixEncoding(people(mail.to)),
      Cc: await fixEncoding(people(mail.cc)),
      Date: header('date'),
    },
    html: await fixEncoding(mail.html),
    text: await fixEncoding(mail.text),
    attachments: mail.attachments.map(({ filename, mimeType, contentId, content }) => ({
      name: filename ?? 'unnamed',
      type: mimeType,
      contentId: contentId?.replace(/^<|>$/g, ''),
      content: new Uint8Array(content as ArrayBuffer),
    })),
  };
}

const codePages: Record<number, string> = {
  65001: 'utf-8',
  28592: 'iso-8859-2',
  28605: 'iso-8859-15',
  20866: 'koi8-r',
};
const encodingOf = (page = 1252): string => codePages[page] ?? `cp${page}`;

async function readMsg(bytes: Buffer): Promise<Mail> {
  const { default: MsgReader } = (await import('@kenjiuno/msgreader')).default;
  const open = () => new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  // Older messages hold their strings in a code page, which is known only after a first reading.
  const reader = open();
  reader.parserConfig = { ansiEncoding: encodingOf(open().getFileData().messageCodepage) };
  const mail = reader.getFileData();
  if (mail.error || !(mail.messageClass || mail.subject || mail.body)) throw unreadable('msg');
  if (mail.messageClass === 'IPM.Note.SMIME') throw encrypted('S/MIME');
  const recipients = (kind: string) =>
    (mail.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => person(name, smtpAddress ?? email))
      .join(', ');
  return {
    headers: {
      Subject: mail.subject,
      From: person(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail),
      To: recipients('to'),
      Cc: recipients('cc'),
      Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
    },
    html: mail.bodyHtml ?? (mail.html && (await decodeAs(mail.html, encodingOf(mail.internetCodepage)))),
    text: mail.body,
    attachments: (mail.attachments ?? []).map((attachment) => {
      const { fileName, content } = reader.getAttachment(attachment);
      const type = attachment.attachMimeTag ?? '';
      return { name: fileName ?? 'unnamed', type, contentId: attachment.pidContentId, content };
    }),
  };
}

export const readMail = (bytes: Buffer, format: string): Promise<Mail> =>
  format === 'msg' ? readMsg(bytes) : readEml(bytes);
