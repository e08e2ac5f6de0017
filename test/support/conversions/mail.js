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
export async function makeMsg() {
  const storage = 1;
  const stream = 2;
  const root = 5;
  const entries = [];
  const add = (entry) => entries.push(entry) - 1;
  const property = ([tag, value]) => {
    const isText = typeof value === 'string';
    const bytes = Uint8Array.from(isText ? Buffer.from(value, 'utf16le') : value);
    const name = `__substg1.0_${tag}${isText ? '001F' : '0102'}`;
    return add({ name, type: stream, length: bytes.length, binaryProvider: () => bytes });
  };
  const properties = (values) => Object.entries(values).map(property);
  const folder = (name, values) => add({ name, type: storage, length: 0, children: properties(values) });
  add({ name: 'Root Entry', type: root, length: 0 });
  entries[0].children = [
    ...properties({ '001A': 'IPM.Note', '0037': heading, '0C1A': 'Zoë Adler', '0C1F': 'zoe@example.com' }),
    ...properties({ 1000: sentence, 1013: html }),
    folder('__recip_version1.0_#00000000', { 3003: 'sam@example.com' }),
    folder('__attach_version1.0_#00000000', { 3707: 'logo.png', 3712: 'logo', 3701: await makePicture('png') }),
    folder('__attach_version1.0_#00000001', { 3707: 'figures.csv', 3701: attached }),
  ];
  return Buffer.from(burn(entries));
}
