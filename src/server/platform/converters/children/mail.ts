// Lays out a message, with its headers, inline pictures and a list of attachments, as text or as one HTML file.
import { writeFile } from 'node:fs/promises';
import { handleRequest } from './child.js';
import { attributeOf, htmlOf, parseBody, replaceWithText, textOf } from './mail-body.js';
import { escapeMarkup } from './markup.js';
import { type Attachment, type Mail, readMail } from './read-mail.js';
import { readInputFile } from './read-text.js';

/** What fits between the margins of a page, in CSS pixels. */
const page = { width: 620, height: 880 };

const headersOf = (mail: Mail) => Object.entries(mail.headers).filter((entry): entry is [string, string] => !!entry[1]);

const describe = ({ name, content: { length } }: Attachment): string =>
  `${name} (${length < 1024 ? `${length} bytes` : `${Math.round(length / 1024)} KB`})`;

function asText(mail: Mail): string {
  const list = mail.attachments.map((attachment) => `- ${describe(attachment)}`);
  const parts = [
    headersOf(mail)
      .map(([name, value]) => `${name}: ${value}`)
      .join('\n'),
    mail.text?.trim() || textOf(parseBody(mail.html ?? '').body),
    list.length > 0 && ['Attachments:', ...list].join('\n'),
  ];
  return `${parts.filter(Boolean).join('\n\n').replaceAll('\r\n', '\n')}\n`;
}

/** The attributes that embed a picture at a size that fits the page; nothing if the bytes are no picture. */
async function embed(bytes: Uint8Array, askedWidth?: string): Promise<{ name: string; value: string }[] | undefined> {
  const { decodeImage } = await import('../../images/index.js');
  try {
    const { image, header } = await decodeImage(Buffer.from(bytes));
    const format = header.format === 'jpeg' ? 'jpeg' : 'png';
    const data = await image
      .resize({ width: 3 * page.width, withoutEnlargement: true })
      [format]()
      .toBuffer();
    const width = Math.min(
      Number(askedWidth) || header.width,
      page.width,
      (page.height * header.width) / header.height,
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
  return `<p>${lines}</p>${inline.map(({ contentId }) => `<p><img src="cid:${escapeMarkup(contentId ?? '')}"></p>`).join('')}`;
}

async function asHtml(mail: Mail): Promise<string> {
  const { body, pictures } = parseBody(mail.html ?? plainAsHtml(mail));
  const listed = new Set(mail.attachments);
  for (const picture of pictures) {
    const source = attributeOf(picture, 'src') ?? '';
    const part = mail.attachments.find(({ contentId }) => source === `cid:${contentId}`);
    const data = /^data:[^,]*;base64,(.*)$/s.exec(source)?.[1];
    const bytes = part?.content ?? (data ? Buffer.from(data, 'base64') : undefined);
    const attributes = bytes && (await embed(bytes, attributeOf(picture, 'width')));
    if (!attributes) replaceWithText(picture);
    else picture.attrs = attributes;
    if (attributes && part) listed.delete(part);
  }
  const { Subject: subject = '' } = mail.headers;
  const headers = headersOf(mail).filter(([name]) => name !== 'Subject');
  const list = [...listed].map((attachment) => `<li>${escapeMarkup(describe(attachment))}</li>`).join('');
  return `\uFEFF<!DOCTYPE html><html><head><meta charset="utf-8"><title>${escapeMarkup(subject)}</title>
<style>@page { size: 21cm 29.7cm; margin: 2cm } body, p, td, li, h2 { font-family: Arial, sans-serif } p, td { font-size: 11pt }</style>
</head><body><h2>${escapeMarkup(subject || '(no subject)')}</h2>
<p>${headers.map(([name, value]) => `<b>${name}:</b> ${escapeMarkup(value)}`).join('<br>')}</p><hr>
${htmlOf(body)}
${list && `<hr><p><b>Attachments</b></p><ul>${list}</ul>`}</body></html>`;
}

await handleRequest(async ({ input, inputFormat, output, outputFormat }) => {
  const mail = await readMail(await readInputFile(input), inputFormat);
  await writeFile(output, outputFormat === 'txt' ? asText(mail) : await asHtml(mail));
});
