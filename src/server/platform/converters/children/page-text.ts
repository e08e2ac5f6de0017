// Writes a UTF-8 page as plain text, with the addresses of its links.
import { readFile, writeFile } from 'node:fs/promises';
import { convert, type FormatCallback } from 'html-to-text';
import { decodeText } from '../../../../contract/text.js';
import { handleRequest } from './child.js';

const formatters: Record<string, FormatCallback> = {
  cell(element, walk, builder) {
    walk(element.children, builder);
    builder.addLiteral('\t');
  },
  description({ attribs }, _walk, builder) {
    if (attribs?.alt?.trim()) builder.addInline(`[${attribs.alt.trim()}]`);
  },
  blockLink(element, walk, builder, options) {
    builder.openBlock();
    builder.options.formatters.anchor?.(element, walk, builder, options);
    builder.closeBlock();
  },
};

const line = { format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } };
const link = { hideLinkHrefIfSameAsText: true, linkBrackets: ['<', '>'] as [string, string] };
const each = (selectors: string, rule: object) => selectors.split(' ').map((selector) => ({ selector, ...rule }));

const selectors = [
  ...each('h1 h2 h3 h4 h5 h6', { options: { uppercase: false, leadingLineBreaks: 2 } }),
  ...each(
    'tr+tr thead+tbody>tr caption dt dd summary details figure figcaption address fieldset legend [data-flow=block]',
    line,
  ),
  { selector: 'table', format: 'block', options: { leadingLineBreaks: 2, trailingLineBreaks: 2 } },
  // The breaks before a table's first row take the place of the table's own.
  { selector: 'tr', format: 'block', options: { leadingLineBreaks: 2, trailingLineBreaks: 1 } },
  ...each('td th', { format: 'cell' }),
  ...each('title template [hidden]', { format: 'skip' }),
  { selector: '[data-flow=pre]', format: 'pre' },
  { selector: 'img', format: 'description' },
  { selector: 'a', options: link },
  { selector: 'a[data-flow=block]', format: 'blockLink', options: { ...link, noAnchorUrl: true } },
];

await handleRequest(async ({ input, output }) => {
  const text = convert(decodeText(await readFile(input)), { wordwrap: false, formatters, selectors });
  const lines = text.split('\n').map((each) => each.trimEnd());
  const tidy = lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  await writeFile(output, tidy && `${tidy}\n`);
});
