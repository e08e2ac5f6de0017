// Reads what LibreOffice does not tell of an XLSX: its sheets, and whether its formulas were ever calculated.
import { posix } from 'node:path';
import { DOMParser, type Element } from '@xmldom/xmldom';
import { type Entry, TextWriter } from '@zip.js/zip.js';
import { MiB } from '../../sizes.js';
import type { Workbook } from '../engines/spreadsheets.js';
import { handleRequest } from './child.js';
import { withZip } from './open-zip.js';

const maxIndexBytes = 32 * MiB;
const overlap = 64;

async function elementsIn(entry: Entry | undefined, name: string): Promise<Element[]> {
  if (!entry || entry.directory || entry.uncompressedSize > maxIndexBytes) return [];
  const xml = (await entry.getData(new TextWriter())).replace(/^\uFEFF/, '');
  return [...new DOMParser({ onError() {} }).parseFromString(xml, 'text/xml').getElementsByTagNameNS('*', name)];
}

async function scanSheet(entry: Entry | undefined): Promise<{ hasCells: boolean; hasResults: boolean }> {
  const found = { hasCells: false, hasResults: false };
  if (!entry || entry.directory) return found;
  let text = '';
  const write = (chunk: Uint8Array) => {
    text = text.slice(-overlap) + Buffer.from(chunk).toString('latin1');
    found.hasCells ||= /<(\w+:)?(v|is|f)[ >]/.test(text);
    found.hasResults ||= /<\/(\w+:)?f>\s*<(\w+:)?v>(?!0(\.0+)?<)[^<]./.test(text);
  };
  await entry.getData(new WritableStream({ write }));
  return found;
}

await handleRequest(({ input, inputFormat }) =>
  withZip(input, inputFormat, async (entries): Promise<Workbook> => {
    const part = (path: string) => entries.find(({ filename }) => filename.toLowerCase() === path.toLowerCase());
    const index = part('xl/workbook.xml');
    const relations = await elementsIn(part('xl/_rels/workbook.xml.rels'), 'Relationship');
    const sheets: Workbook['sheets'] = [];
    let hasResults = false;
    for (const sheet of await elementsIn(index, 'sheet')) {
      const id = [...sheet.attributes].find(({ localName }) => localName === 'id')?.value;
      const target = relations.find((relation) => relation.getAttribute('Id') === id)?.getAttribute('Target') ?? '';
      const found = await scanSheet(part(posix.resolve('/xl', target).slice(1)));
      hasResults ||= found.hasResults;
      const isHidden = /hidden/i.test(sheet.getAttribute('state') ?? '');
      sheets.push({ name: sheet.getAttribute('name') ?? '', isHidden, isEmpty: !found.hasCells });
    }
    const [settings] = await elementsIn(index, 'calcPr');
    // Programs that cannot calculate write zero for each result, or ask for a calculation at the next opening.
    return { sheets, isCalculated: hasResults && !/^(1|true)$/.test(settings?.getAttribute('fullCalcOnLoad') ?? '') };
  }),
);
