import { burn } from '@kenjiuno/msgreader/lib/Burner.js';
import MailComposer from 'nodemailer/lib/mail-composer';
import { heading, sentence } from './office.js';
import { makePicture } from './pictures.js';

const html = `<p>${sentence}</p><img src="cid:logo" width="300">`;
const attached = Buffer.from('a,b\n1,2\n');

export async function makeEml(changes = {}) {
  const attachments = [
    { filename: 'logo.png', cid: 'logo', content: await makePicture('png') },
    { filename: 'figures.csv', content: attached },
  ];
  const mail = { from: 'Zoë Adler <zoe@example.com>', to: 'sam@example.com', subject: heading, html, attachments };
  return new MailComposer({ ...mail, ...changes }).compile().build();
}

/** Outlook's container: a stream for each property, named after its tag and type, in nested storages. */
export function msgWith(own, folders = {}, numbers = {}) {
  const storage = 1;
  const stream = 2;
  const root = 5;
  const entries = [];
  const add = (entry) => entries.push(entry) - 1;
  const addStream = (name, bytes) =>
    add({ name, type: stream, length: bytes.length, binaryProvider: () => Uint8Array.from(bytes) });
  // A tag that ends in its type holds bytes as they are.
  const property = ([tag, value]) =>
    typeof value === 'string'
      ? addStream(`__substg1.0_${tag}001F`, Buffer.from(value, 'utf16le'))
      : addStream(`__substg1.0_${tag.padEnd(8, '0102')}`, value);
  const properties = (values) => Object.entries(values).map(property);
  const folder = ([name, values]) => add({ name, type: storage, length: 0, children: properties(values) });
  const table = Object.entries(numbers).flatMap(([tag, value]) => [Number.parseInt(`${tag}0003`, 16), 6, value, 0]);
  add({ name: 'Root Entry', type: root, length: 0 });
  entries[0].children = [
    addStream(
      '__properties_version1.0',
      Buffer.concat([Buffer.alloc(32), Buffer.from(Uint32Array.from(table).buffer)]),
    ),
    ...properties({ '001A': 'IPM.Note', ...own }),
    ...Object.entries(folders).map(folder),
  ];
  return Buffer.from(burn(entries));
}

export const makeMsg = async () =>
  msgWith(
    { '0037': heading, '0C1A': 'Zoë Adler', '0C1F': 'zoe@example.com', 1000: sentence, 1013: html },
    {
      '__recip_version1.0_#00000000': { 3003: 'sam@example.com' },
      '__attach_version1.0_#00000000': { 3707: 'logo.png', 3712: 'logo', 3701: await makePicture('png') },
      '__attach_version1.0_#00000001': { 3707: 'figures.csv', 3701: attached },
    },
  );
