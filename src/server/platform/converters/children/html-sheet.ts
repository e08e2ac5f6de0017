// Marks the codes in a UTF-8 page's cells as text. LibreOffice would read 00123 as 123, and round a card number.
import { readFile, writeFile } from 'node:fs/promises';
import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, parse, serialize } from 'parse5';
import { decodeText } from '../../../../contract/text.js';
import { handleRequest } from './child.js';
import { isNumber } from './flat-sheet.js';

/** LibreOffice's own attribute for a cell's format: two languages, and then "text". */
const asText = { name: 'sdnum', value: '1033;0;@' };

const textOf = (node: Dom.ChildNode): string =>
  defaultTreeAdapter.isTextNode(node) ? node.value : 'childNodes' in node ? node.childNodes.map(textOf).join('') : '';

function markCodes(parent: Dom.ParentNode): void {
  for (const element of parent.childNodes.filter((node) => defaultTreeAdapter.isElementNode(node))) {
    const text = /^t[dh]$/.test(element.nodeName) ? textOf(element).trim() : '';
    const isFormatted = element.attrs.some(({ name }) => name === asText.name);
    if (/^\+?\d+(e\d+)?$/i.test(text) && !isNumber(text) && !isFormatted) element.attrs.push(asText);
    markCodes(element);
  }
}

await handleRequest(async ({ input, output }) => {
  const page = parse(decodeText(await readFile(input)));
  markCodes(page);
  await writeFile(output, `\uFEFF${serialize(page)}`);
});
