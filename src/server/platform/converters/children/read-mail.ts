import type { Address } from 'postal-mime';
import { assumedEncoding, decodeText, encodingNamed, looksGarbled } from '../../../../contract/text.js';
import { encrypted, unknownEncoding, unreadable } from '../conversion-error.js';
import type { ConversionSpec } from '../engines/engine.js';
import { warn } from './child.js';
import { parseMime } from './parse-mime.js';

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

async function readEml(bytes: Buffer, spec: ConversionSpec): Promise<Mail> {
  let source = bytes.subarray(bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0);
  if (spec.inputFormat === 'mhtml') {
    // The parser tells a part's id, but not the address by which a saved page names it.
    const renamed = source.toString('latin1').replace(/^Content-Location:[ \t]*(\S+)/gim, 'Content-ID: <$1>');
    source = Buffer.from(renamed, 'latin1');
  }
  const mail = await parseMime(source, spec);
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value;
  const isMail = spec.inputFormat === 'mhtml' || ['from', 'to', 'subject', 'date'].some(header);
  if (!isMail) throw unreadable('eml', 'it has no mail headers');
  if (/multipart\/encrypted|enveloped-data/i.test(header('content-type') ?? '')) throw encrypted('S/MIME or PGP');
  return {
    headers: {
      Subject: mail.subject,
      From: people(mail.from && [mail.from]),
      To: people(mail.to),
      Cc: people(mail.cc),
      Date: header('date'),
    },
    html: mail.html,
    text: mail.text,
    attachments: mail.attachments.map(({ filename, mimeType, contentId, content }) => ({
      name: filename ?? 'unnamed',
      type: mimeType,
      contentId: contentId?.replace(/^<|>$/g, ''),
      content: new Uint8Array(content as ArrayBuffer),
    })),
  };
}

/** Exchange names its own people by a path such as `/O=ORG/OU=…`, which is no address to anyone else. */
const firstAddress = (...candidates: (string | undefined)[]): string | undefined =>
  candidates.find((address) => address?.includes('@') && !address.startsWith('/'));

/** Outlook keeps its strings in Windows' code page for the language, whatever the message travelled in. */
const stringEncodings: Record<string, string> = {
  'iso-2022-jp': 'shift_jis',
  'euc-jp': 'shift_jis',
  'koi8-r': 'windows-1251',
  'koi8-u': 'windows-1251',
  'iso-8859-2': 'windows-1250',
  'iso-8859-8-i': 'windows-1255',
  'utf-8': assumedEncoding,
};

async function readMsg(bytes: Buffer, { options }: ConversionSpec): Promise<Mail> {
  const { default: MsgReader } = (await import('@kenjiuno/msgreader')).default;
  const open = () => new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  // Older messages hold their strings in a code page, which is known only after a first reading.
  const { messageCodepage, internetCodepage } = open().getFileData();
  const ofPage = (page: number | undefined) => (page ? encodingNamed(`cp${page}`) : undefined);
  const reader = open();
  const stated = ofPage(messageCodepage) ?? stringEncodings[ofPage(internetCodepage) ?? ''] ?? ofPage(internetCodepage);
  reader.parserConfig = { ansiEncoding: options.encoding ?? stated ?? assumedEncoding };
  const mail = reader.getFileData();
  if (mail.error || !(mail.messageClass || mail.subject || mail.body)) throw unreadable('msg');
  // Only streams of this type hold their text in a code page.
  const hasLegacyText = ['0037001E', '1000001E'].some((stream) => bytes.includes(stream, 0, 'utf16le'));
  const isAssumed = !options.encoding && !ofPage(messageCodepage) && (stated ?? assumedEncoding) === assumedEncoding;
  if (hasLegacyText && isAssumed && looksGarbled(`${mail.subject}\n${mail.body}`)) {
    throw unknownEncoding('The message states no code page, and does not read as Western European');
  }
  if (mail.messageClass === 'IPM.Note.SMIME') throw encrypted('S/MIME');
  const recipients = (kind: string) =>
    (mail.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => person(name, firstAddress(smtpAddress, email)))
      .join(', ');
  const sentFrom = /^From:(?:.|\r?\n[ \t])*?([^\s<>"]+@[^\s<>"]+)/im.exec(mail.headers ?? '')?.[1];
  if (mail.compressedRtf && !mail.bodyHtml && !mail.html) {
    warn('approximated', 'The formatting of the message is stored only as RTF, so its plain text is shown.');
  }
  return {
    headers: {
      Subject: mail.subject,
      From: person(
        mail.senderName,
        firstAddress(
          mail.senderSmtpAddress,
          mail.senderEmail,
          mail.sentRepresentingSmtpAddress,
          sentFrom,
          mail.creatorSMTPAddress,
        ),
      ),
      To: recipients('to'),
      Cc: recipients('cc'),
      Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
    },
    html:
      mail.bodyHtml ??
      (mail.html && decodeText(mail.html, ofPage(internetCodepage) ?? options.encoding ?? assumedEncoding)),
    text: mail.body,
    attachments: (mail.attachments ?? []).map((attachment) => {
      const { fileName, content } = reader.getAttachment(attachment);
      const type = attachment.attachMimeTag ?? '';
      return { name: fileName ?? 'unnamed', type, contentId: attachment.pidContentId, content };
    }),
  };
}

export const readMail = (bytes: Buffer, spec: ConversionSpec): Promise<Mail> =>
  bytes.toString('hex', 0, 4) === 'd0cf11e0' ? readMsg(bytes, spec) : readEml(bytes, spec);
