// LibreOffice's text export writes deleted and hidden words, and skips notes, frames, headers and footers.
// This rewrites a flat document so that its body holds, as plain paragraphs, just what a reader would read.
import type { Document, Element, Node } from '@xmldom/xmldom';
import { ConversionError } from '../conversion-error.js';
import { pluralize } from '../wording.js';
import { handleRequest, warn } from './child.js';
import { childrenOf, closest, descendants, readFlatDocument, styleReader, writeFlatDocument } from './open-document.js';

const paragraphName = /^text:[ph]$/;
const remove = (node: Node) => node.parentNode?.removeChild(node);
const blocksIn = (parent: Element) => childrenOf(parent).filter(({ nodeName }) => /^(text|table):/.test(nodeName));
const textOf = (element: Element) => element.textContent?.trim() ?? '';

function moveChildren(from: Element, to: Element): void {
  while (from.firstChild) to.appendChild(from.firstChild);
}

/** Once the break between two paragraphs is deleted, they are one. */
function joinParagraphs(first: Element | undefined, last: Element | undefined): void {
  const cellOf = (paragraph: Element) => closest(paragraph, /^table:table-cell$/);
  if (!first || !last || first === last || cellOf(first) !== cellOf(last)) return;
  while (first.lastChild) last.insertBefore(first.lastChild, last.firstChild);
  const item = first.parentNode as Element;
  remove(first);
  if (item.nodeName === 'text:list-item' && childrenOf(item).length === 0) remove(item);
}

/** Tracked deletions stand in the text, between two marks. */
function dropDeletions(document: Document, root: Element): void {
  const ids = new Set(
    descendants(document, 'text:deletion').map(({ parentNode }) => (parentNode as Element).getAttribute('text:id')),
  );
  const open = new Map<string | null, Element>();
  const ranges: [Element, Element][] = [];
  function visit(node: Node): void {
    const id = node.nodeType === node.ELEMENT_NODE ? (node as Element).getAttribute('text:change-id') : null;
    const start = open.get(id);
    if (node.nodeName === 'text:change-start' && ids.has(id)) open.set(id, node as Element);
    else if (node.nodeName === 'text:change-end' && start) {
      open.delete(id);
      ranges.push([start, node as Element]);
    } else {
      const rangesBefore = ranges.length;
      const isInside = open.size > 0;
      for (const child of [...node.childNodes]) visit(child);
      if (isInside && ranges.length === rangesBefore) remove(node);
    }
  }
  visit(root);
  for (const [start, end] of ranges) joinParagraphs(closest(start, paragraphName), closest(end, paragraphName));
}

function dropUnseen(document: Document): void {
  const styleOf = styleReader(document);
  const comments = descendants(document, 'office:annotation').length;
  if (comments > 0) warn('content_left_out', `Left out: ${pluralize(comments, 'comment')}.`);
  const isUnseen = (element: Element) =>
    /^(text:(tracked-changes|change|change-start|change-end)|office:annotation(-end)?)$/.test(element.nodeName) ||
    (element.nodeName === 'text:section' && element.getAttribute('text:display') === 'none') ||
    styleOf(element.getAttribute('text:style-name'), 'text:display') === 'none';
  for (const element of descendants(document, '*').filter(isUnseen)) remove(element);
}

/** Those of the page styles in use, once each. A page number alone is not worth a line. */
function addHeadersAndFooters(document: Document, body: Element): void {
  const start = body.firstChild;
  const seen = new Set<string>();
  for (const part of descendants(document, 'style:master-page').flatMap(childrenOf)) {
    for (const number of descendants(part, '*').filter(({ nodeName }) => /^text:page-(number|count)$/.test(nodeName))) {
      remove(number);
    }
    const text = textOf(part);
    if (!/\p{L}/u.test(text) || seen.has(text) || part.getAttribute('style:display') === 'false') continue;
    seen.add(text);
    for (const block of blocksIn(part)) body.insertBefore(block, part.nodeName.includes('header') ? start : null);
  }
}

function moveNotesToEnd(document: Document, body: Element): void {
  for (const note of descendants(body, 'text:note')) {
    const [citation, content] = childrenOf(note);
    if (!citation || !content) continue;
    const mark = `[${textOf(citation)}]`;
    const [first] = descendants(content, 'text:p');
    first?.insertBefore(document.createTextNode(`${mark} `), first.firstChild);
    moveChildren(content, body);
    note.parentNode?.replaceChild(document.createTextNode(mark), note);
  }
}

/** An equation stays in its line, in the plain notation that LibreOffice keeps with it. */
function spellOutEquations(document: Document, body: Element): void {
  for (const notation of descendants(body, 'annotation')) {
    const frame = closest(notation, /^draw:frame$/);
    frame?.parentNode?.replaceChild(document.createTextNode(textOf(notation)), frame);
  }
}

/** The text of a frame or shape follows the paragraph that it is anchored in. */
function unwrapDrawings(body: Element): void {
  const pictures = descendants(body, 'draw:frame').filter((frame) =>
    childrenOf(frame).some(({ nodeName }) => /^draw:(image|object)/.test(nodeName)),
  );
  if (pictures.length > 0) warn('content_left_out', `Left out: ${pluralize(pictures.length, 'picture')}.`);
  for (const object of descendants(body, 'draw:object')) remove(object);
  // From the last, so that inner drawings come out first and each lands ahead of those that follow it.
  for (const drawing of descendants(body, '*').reverse()) {
    if (!drawing.nodeName.startsWith('draw:')) continue;
    const blocks = blocksIn(drawing).filter(textOf);
    const isOutermost = !drawing.parentNode?.nodeName.startsWith('draw:');
    const anchor = (isOutermost && closest(drawing, /^(text:[ph]|draw:.*)$/)) || drawing;
    const place = paragraphName.test(anchor.nodeName) ? anchor : drawing;
    const next = place.nextSibling;
    for (const block of blocks) place.parentNode?.insertBefore(block, next);
    remove(drawing);
  }
}

function addLinkAddresses(document: Document, body: Element): void {
  for (const link of descendants(body, 'text:a')) {
    const address = link.getAttribute('xlink:href')?.replace(/^mailto:/, '') ?? '';
    const isShown = address.replace(/\/$/, '').endsWith(textOf(link).replace(/\/$/, '')) && textOf(link).includes('.');
    if (/^\w+:\/\/|@/.test(address) && !isShown) link.appendChild(document.createTextNode(` <${address}>`));
  }
}

/** A row of one-paragraph cells becomes a line with tabs. Other rows lay out running text, which stays as it is. */
function flattenTables(document: Document, body: Element): void {
  const create = (name: string) =>
    document.createElementNS(document.documentElement?.lookupNamespaceURI('text') ?? '', name);
  for (const table of descendants(body, 'table:table').reverse()) {
    for (const row of descendants(table, 'table:table-row')) {
      const cells = childrenOf(row).map(blocksIn);
      let blocks = cells.flat();
      if (cells.every((cell) => cell.length <= 1) && blocks.every(({ nodeName }) => nodeName === 'text:p')) {
        const line = create('text:p');
        for (const [at, [paragraph]] of cells.entries()) {
          if (at > 0) line.appendChild(create('text:tab'));
          if (paragraph) moveChildren(paragraph, line);
        }
        blocks = [line];
      }
      for (const block of blocks) table.parentNode?.insertBefore(block, table);
    }
    remove(table);
  }
}

await handleRequest(async ({ input, output }) => {
  const document = await readFlatDocument(input);
  const [body] = document ? descendants(document, 'office:text') : [];
  if (!document || !body) throw new ConversionError('input_limit', 'The document is too long to turn into text');
  dropDeletions(document, document.documentElement ?? body);
  dropUnseen(document);
  moveNotesToEnd(document, body);
  addHeadersAndFooters(document, body);
  spellOutEquations(document, body);
  unwrapDrawings(body);
  addLinkAddresses(document, body);
  flattenTables(document, body);
  await writeFlatDocument(output, document);
});
