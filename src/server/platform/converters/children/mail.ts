// Lays out a message, with its headers, inline pictures and a list of attachments, as text or as one HTML file.
import { writeFile } from 'node:fs/promises';
import { listNames, pluralize } from '../wording.js';
import { handleRequest, warn } from './child.js';
import { attributeOf, parseBody, replaceWithText, wrapBody } from './mail-body.js';
import { escapeMarkup } from './markup.js';
import { type Attachment, type Mail, readMail } from './read-mail.js';
import { readInputFile } from './read-text.js';

/** What fits between the margins of a page, in CSS pixels. */
const paper = { width: 620, height: 880 };
/** Keeps the message's own style sheets off what is added to it. */
const unstyled = 'all: revert; font: 11pt Arial, sans-serif; color: black; background: white; overflow-wrap: anywhere';

const headersOf = (mail: Mail) => Object.entries(mail.headers).filter((entry): entry is [string, string] => !!entry[1]);

const describe = ({ name, content: { length } }: Attachment): string =>
  `${name} (${length < 1024 ? pluralize(length, 'byte') : `${Math.round(length / 1024)} KB`})`;

function warnOfAttachments(attachments: Attachment[]): void {
  const names = attachments.map(({ name }) => name);
  if (names.length > 0) warn('content_left_out', `Attachments are listed, but not included: ${listNames(names)}.`);
}

/** What stands before and after the body in plain text. */
function textFrame(mail: Mail): { before: string; after: string } {
  warnOfAttachments(mail.attachments);
  const list = mail.attachments.map((attachment) => `- ${describe(attachment)}`);
  return {
    before: headersOf(mail)
      .map(([name, value]) => `${name}: ${value}`)
      .join('\n'),
    after: list.length > 0 ? ['Attachments:', ...list].join('\n') : '',
  };
}

function asText(mail: Mail): string {
  const { before, after } = textFrame(mail);
  return `${[before, mail.text?.trim(), after].filter(Boolean).join('\n\n').replaceAll('\r\n', '\n')}\n`;
}

/** A page that becomes the message's text, once a browser has told what of it shows. */
function asPageForText(mail: Mail, html: string): string {
  const { before, after } = textFrame(mail);
  const verbatim = (text: string) => text && `<pre style="${unstyled}">${escapeMarkup(text)}</pre>`;
  const { page, pictures } = parseBody(html);
  for (const picture of pictures) replaceWithText(picture);
  return wrapBody(page, { head: '', before: verbatim(before), after: verbatim(after) });
}

/** The attributes that embed a picture at a size that fits the page; nothing if the bytes are no picture. */
async function embed(bytes: Uint8Array, askedWidth?: string): Promise<{ name: string; value: string }[] | undefined> {
  const { decodeImage } = await import('../../images/index.js');
  try {
    const { image, header } = await decodeImage(Buffer.from(bytes));
    const format = header.format === 'jpeg' ? 'jpeg' : 'png';
    const data = await image
      .resize({ width: 3 * paper.width, withoutEnlargement: true })
      [format]()
      .toBuffer();
    const width = Math.min(
      Number(askedWidth) || header.width,
      paper.width,
      (paper.height * header.width) / header.height,
    );
    return [
      { name: 'src', value: `data:image/${format};base64,${data.toString('base64')}` },
      { name: 'width', value: String(Math.ceil(width)) },
      { name: 'height', value: String(Math.ceil((width * header.height) / header.width)) },
    ];
  } catch {
    return undefined;
  }
}

function plainAsHtml({ text = '', attachments }: Mail): string {
  const lines = escapeMarkup(text.trim()).replace(/\r?\n/g, '<br>').replaceAll('  ', ' &nbsp;');
  const inline = attachments.filter(({ contentId, type }) => contentId && type.startsWith('image/'));
  return `<p style="overflow-wrap: anywhere">${lines}</p>${inline.map(({ contentId }) => `<p><img src="cid:${escapeMarkup(contentId ?? '')}"></p>`).join('')}`;
}

/** The body with its pictures embedded, and the attachments that are none of those. */
async function withPictures(mail: Mail) {
  const { page, pictures } = parseBody(mail.html ?? plainAsHtml(mail));
  const rest = new Set(mail.attachments);
  let missing = 0;
  for (const picture of pictures) {
    const source = attributeOf(picture, 'src') ?? '';
    const isSource = ({ contentId }: Attachment) =>
      source === `cid:${contentId}` || `/${contentId}`.endsWith(`/${source}`);
    const part = source ? mail.attachments.find(isSource) : undefined;
    const data = /^data:[^,]*;base64,(.*)$/s.exec(source)?.[1];
    const bytes = part?.content ?? (data ? Buffer.from(data, 'base64') : undefined);
    const attributes = bytes && (await embed(bytes, attributeOf(picture, 'width')));
    if (attributes) {
      picture.attrs = [...attributes, ...picture.attrs.filter(({ name }) => !/^(src|width|height)$/.test(name))];
      if (part) rest.delete(part);
    } else {
      missing++;
      replaceWithText(picture);
    }
  }
  if (missing > 0) warn('content_left_out', `Left out: ${pluralize(missing, 'picture')} that the file does not hold.`);
  return { page, attachments: [...rest] };
}

async function asPage(mail: Mail): Promise<string> {
  const { page, attachments } = await withPictures(mail);
  warnOfAttachments(attachments);
  const { Subject: subject = '' } = mail.headers;
  const headers = headersOf(mail).filter(([name]) => name !== 'Subject');
  const list = attachments.map((attachment) => `<br>${escapeMarkup(describe(attachment))}`).join('');
  return wrapBody(page, {
    head: `<title>${escapeMarkup(subject)}</title>
<style>@page { size: 21cm 29.7cm; margin: 1.27cm } body { font: 11pt Arial, sans-serif }</style>`,
    before: `<h2 style="${unstyled}; font-size: 16pt; font-weight: bold">${escapeMarkup(subject || '(no subject)')}</h2>
<p style="${unstyled}">${headers.map(([name, value]) => `<b>${name}:</b> ${escapeMarkup(value)}`).join('<br>')}</p><hr>`,
    after: list && `<hr style="clear: both"><p style="${unstyled}"><b>Attachments</b>${list}</p>`,
  });
}

/** Resolves with the format that it wrote. MHTML is a web page and its pictures, packed as a message. */
await handleRequest(async (spec) => {
  const { input, inputFormat, output, outputFormat } = spec;
  const mail = await readMail(await readInputFile(input), spec);
  const write = (format: 'html' | 'txt', content: string) => writeFile(output, content).then(() => format);
  if (inputFormat === 'mhtml')
    return write('html', wrapBody((await withPictures(mail)).page, { head: '', before: '', after: '' }));
  if (outputFormat !== 'txt') return write('html', await asPage(mail));
  return mail.html ? write('html', asPageForText(mail, mail.html)) : write('txt', asText(mail));
});
