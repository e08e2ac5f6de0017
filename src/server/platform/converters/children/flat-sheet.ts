import { escapeMarkup } from './markup.js';

const maxDigits = 15;
const namespaces = Object.entries({
  office: 'office:1.0',
  style: 'style:1.0',
  table: 'table:1.0',
  text: 'text:1.0',
  number: 'datastyle:1.0',
  fo: 'xsl-fo-compatible:1.0',
}).map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}"`);

/** Only what a spreadsheet holds exactly and shows as typed: not `007`, `+1`, `1e5` or a card number. */
export const isNumber = (cell: string): boolean =>
  /^-?(0|[1-9]\d*)(\.\d+)?$/.test(cell) && cell.replace(/\D/g, '').length <= maxDigits && !/^-0(\.0+)?$/.test(cell);

const paragraph = (line: string): string =>
  `<text:p>${escapeMarkup(line)
    .replace(/^ +| {2,}| $/g, (spaces) => `<text:s text:c="${spaces.length}"/>`)
    .replaceAll('\t', '&#9;')}</text:p>`;

function cellOf(cell: string): string {
  if (cell === '') return '<table:table-cell/>';
  if (isNumber(cell)) {
    const decimals = cell.split('.')[1]?.length ?? 0;
    return `<table:table-cell table:style-name="d${decimals}" office:value-type="float" office:value="${cell}"/>`;
  }
  const lines = cell.split(/\r\n|[\r\n]/).map(paragraph);
  return `<table:table-cell office:value-type="string">${lines.join('')}</table:table-cell>`;
}

const numberStyle = (decimals: number): string =>
  `<number:number-style style:name="n${decimals}"><number:number number:decimal-places="${decimals}"
   number:min-decimal-places="${decimals}" number:min-integer-digits="1"/></number:number-style>
   <style:style style:name="d${decimals}" style:family="table-cell" style:data-style-name="n${decimals}"/>`;

const columnStyle = (characters: number, column: number): string =>
  `<style:style style:name="c${column}" style:family="table-column"><style:table-column-properties
   style:column-width="${(Math.min(characters, 70) * 2.1 + 4).toFixed(1)}mm"/></style:style>`;

/** Rows as a flat OpenDocument spreadsheet. Each cell states its type, so LibreOffice guesses nothing. */
export function* flatSheet(rows: string[][]): Iterable<string> {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 6, cell.length);
  }
  yield `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${namespaces.join(' ')} office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:automatic-styles>`;
  for (let decimals = 0; decimals < maxDigits; decimals++) yield numberStyle(decimals);
  yield* widths.map(columnStyle);
  yield `<style:page-layout style:name="page"><style:page-layout-properties/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Default" style:page-layout-name="page"/></office:master-styles>`;
  yield '<office:body><office:spreadsheet><table:table table:name="Sheet1">';
  yield* widths.map((_, column) => `<table:table-column table:style-name="c${column}"/>`);
  for (const row of rows) yield `<table:table-row>${row.map(cellOf).join('')}</table:table-row>`;
  yield '</table:table></office:spreadsheet></office:body></office:document>';
}
