// Rewrites a flat spreadsheet so that a PDF of it shows whole cells: long text wraps, numbers get room in place
// of ###, and rows fit the width of the page.
import { copyFile } from 'node:fs/promises';
import type { Document, Element } from '@xmldom/xmldom';
import { listNames } from '../wording.js';
import { handleRequest, warn } from './child.js';
import { childrenOf, descendants, readFlatDocument, styleReader, writeFlatDocument } from './open-document.js';

// Lengths are in millimetres.
const portraitRoom = 170;
const landscapeRoom = 257;
const minScale = 0.5;
/** A row that is taller than the page is cut off. */
const maxLines = 30;
const maxColumnWidth = 450;
const maxColumns = 16_384;

const units: Record<string, number> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72 };
const millimetres = (length = ''): number => Number.parseFloat(length) * (units[length.slice(-2)] ?? 0) || 0;
const numberIn = (element: Element, name: string): number => Number(element.getAttribute(name)) || 1;

function setAttribute(element: Element, name: string, value: string): void {
  const root = element.ownerDocument?.documentElement;
  element.setAttributeNS(root?.lookupNamespaceURI(name.split(':')[0] ?? '') ?? '', name, value);
}

/** Gives `restyle`, which changes a property of one cell, row or column through a copy of its style. */
function styleWriter(document: Document) {
  const [automatic] = descendants(document, 'office:automatic-styles');
  const namespace = document.documentElement?.lookupNamespaceURI('style') ?? '';
  const originals = new Map(
    (automatic ? childrenOf(automatic) : []).map((each) => [each.getAttribute('style:name'), each]),
  );
  const copies = new Map<string, string>();
  return function restyle(element: Element, base: string | null, property: string, value: string): void {
    const family = element.localName ?? '';
    const key = [family, base, property, value].join();
    if (!copies.has(key)) {
      const original = originals.get(base);
      const style =
        (original?.cloneNode(true) as Element | undefined) ?? document.createElementNS(namespace, 'style:style');
      if (!original && base) setAttribute(style, 'style:parent-style-name', base);
      copies.set(key, `fitted${copies.size}`);
      setAttribute(style, 'style:name', copies.get(key) ?? '');
      setAttribute(style, 'style:family', family);
      const name = `style:${family}-properties`;
      const group = descendants(style, name)[0] ?? document.createElementNS(namespace, name);
      setAttribute(group, property, value);
      if (family === 'table-row') group.removeAttribute('style:row-height');
      style.insertBefore(group, style.firstChild);
      automatic?.appendChild(style);
    }
    setAttribute(element, 'table:style-name', copies.get(key) ?? '');
  };
}

interface Styles {
  read: ReturnType<typeof styleReader>;
  restyle: ReturnType<typeof styleWriter>;
}

/** The cells of a row that hold something, with their columns. */
function filledCells(row: Element): { element: Element; column: number }[] {
  const cells: { element: Element; column: number }[] = [];
  let column = 0;
  for (const element of childrenOf(row)) {
    const repeats = numberIn(element, 'table:number-columns-repeated');
    const isFilled = element.localName === 'table-cell' && element.hasAttribute('office:value-type');
    for (let at = 0; isFilled && at < repeats && column + at < maxColumns; at++)
      cells.push({ element, column: column + at });
    column += repeats;
  }
  return cells;
}

/** An element for each of the first `count` columns, where one stood for several. */
function splitColumns(table: Element, count: number): Element[] {
  const columns: Element[] = [];
  for (const column of descendants(table, 'table:table-column')) {
    let repeats = numberIn(column, 'table:number-columns-repeated');
    for (; repeats > 0 && columns.length < count; repeats--) {
      const single = column.cloneNode(false) as Element;
      single.removeAttribute('table:number-columns-repeated');
      column.parentNode?.insertBefore(single, column);
      columns.push(single);
    }
    if (repeats > 0) setAttribute(column, 'table:number-columns-repeated', String(repeats));
    else column.parentNode?.removeChild(column);
  }
  return columns;
}

/** In ems, and on the generous side. */
const lengthOf = (text: string): number =>
  text.length * 0.56 +
  (text.match(/[A-Z%@]/g)?.length ?? 0) * 0.2 +
  (text.match(/[\u2e80-\uffff]/g)?.length ?? 0) * 0.5;

/** Returns the width of what the sheet holds. */
function fitSheet(table: Element, { read, restyle }: Styles): number {
  const rows = descendants(table, 'table:table-row')
    .filter((row) => !row.hasAttribute('table:visibility'))
    .map((row) => ({ row, cells: filledCells(row) }));
  const count = rows.reduce((most, { cells }) => Math.max(most, (cells.at(-1)?.column ?? -1) + 1), 0);
  const columns = splitColumns(table, count);
  const stated = columns.map((column) =>
    column.hasAttribute('table:visibility')
      ? 0
      : millimetres(read(column.getAttribute('table:style-name'), 'style:column-width')) || 22.6,
  );
  const widths = [...stated];
  const between = (from: number, to: number) => stated.slice(from, to).reduce((sum, width) => sum + width, 0);
  for (const { row, cells } of rows) {
    let wraps = false;
    for (const [at, { element, column }] of cells.entries()) {
      if (!stated[column]) continue;
      const style =
        element.getAttribute('table:style-name') ??
        columns[column]?.getAttribute('table:default-cell-style-name') ??
        null;
      const em = millimetres(read(style, 'fo:font-size')) || millimetres('10pt');
      const lines = childrenOf(element)
        .filter(({ nodeName }) => nodeName === 'text:p')
        .map(({ textContent }) => lengthOf(textContent ?? '') * em + 1);
      const needed = lines.reduce((most, length) => Math.max(most, length), 0);
      const span = numberIn(element, 'table:number-columns-spanned');
      const isText = element.getAttribute('office:value-type') === 'string';
      // Text runs on over empty neighbours, which a title relies on.
      const next = cells[at + 1]?.column;
      const open = next ? between(column, next) : Math.max(between(column, count), portraitRoom - between(0, column));
      const room =
        isText && span === 1 && read(style, 'fo:wrap-option') !== 'wrap' ? open : between(column, column + span);
      if (needed <= room || read(style, 'style:shrink-to-fit') === 'true') continue;
      const total = lines.reduce((sum, length) => sum + length, 0);
      // Wrapping in a narrow column would break words apart.
      const wanted = isText ? Math.max(Math.min(needed, Math.sqrt(total * 8)), total / maxLines) : needed;
      const width = Math.min(wanted - between(column + 1, column + span), maxColumnWidth);
      widths[column] = Math.max(widths[column] ?? 0, width);
      if (total / maxLines > maxColumnWidth * 2)
        warn('content_left_out', 'A cell is too long for one page, and is cut off.');
      if (isText) restyle(element, style, 'fo:wrap-option', 'wrap');
      wraps ||= isText;
    }
    if (wraps) restyle(row, row.getAttribute('table:style-name'), 'style:use-optimal-row-height', 'true');
  }
  for (const [at, column] of columns.entries()) {
    const width = `${widths[at]?.toFixed(1)}mm`;
    if (widths[at] !== stated[at])
      restyle(column, column.getAttribute('table:style-name'), 'style:column-width', width);
  }
  return widths.reduce((sum, width) => sum + width, 0);
}

/** Shrinks the sheets to the page's width, unless the author chose a scale. Very wide ones go on over more pages. */
function fitPages(document: Document, width: number): void {
  for (const page of descendants(document, 'style:page-layout-properties')) {
    const isScaled = ['style:scale-to-pages', 'style:scale-to-X', 'style:scale-to-Y', 'loext:scale-to-X'].some((name) =>
      page.hasAttribute(name),
    );
    if (isScaled || (page.getAttribute('style:scale-to') ?? '100%') !== '100%') continue;
    page.removeAttribute('style:scale-to');
    setAttribute(page, 'style:scale-to-X', String(Math.max(1, Math.ceil((width * minScale) / landscapeRoom))));
    if (width < portraitRoom * 1.4 || page.getAttribute('style:print-orientation') === 'landscape') continue;
    const shortSide = page.getAttribute('fo:page-width') ?? '210mm';
    setAttribute(page, 'fo:page-width', page.getAttribute('fo:page-height') ?? '297mm');
    setAttribute(page, 'fo:page-height', shortSide);
    setAttribute(page, 'style:print-orientation', 'landscape');
  }
}

await handleRequest(async ({ input, output }) => {
  const document = await readFlatDocument(input);
  if (!document) {
    warn('content_left_out', 'The workbook is too large to fit to the page, so long cells may be cut off.');
    return copyFile(input, output);
  }
  const styles = { read: styleReader(document), restyle: styleWriter(document) };
  const sheets = descendants(document, 'table:table').filter(
    ({ parentNode }) => parentNode?.nodeName === 'office:spreadsheet',
  );
  const hidden = sheets.filter(
    (sheet) => styles.read(sheet.getAttribute('table:style-name'), 'table:display') === 'false',
  );
  const names = (list: Element[]) => listNames(list.map((sheet) => sheet.getAttribute('table:name') ?? ''));
  if (hidden.length > 0) warn('content_left_out', `Hidden sheets were left out: ${names(hidden)}.`);
  const partial = sheets.filter((sheet) => sheet.hasAttribute('table:print-ranges') && !hidden.includes(sheet));
  if (partial.length > 0) warn('content_left_out', `Only the print area was kept of ${names(partial)}.`);
  let widest = 0;
  for (const sheet of sheets.filter((each) => !hidden.includes(each))) {
    const width = fitSheet(sheet, styles);
    if (!partial.includes(sheet)) widest = Math.max(widest, width);
  }
  fitPages(document, widest);
  await writeFlatDocument(output, document);
});
