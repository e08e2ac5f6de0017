import { tool } from './tools.js';

export const heading = 'Quarterly report';
export const sentence = 'Grüße from the café, for €5';

export const cells = [
  ['Name', 'Code', 'Price'],
  ['Café €', '00123', '4.5'],
  ['Tea, green', 'B7', '12'],
];

const flat = (type, body) => `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${['office', 'text', 'table'].map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`).join(' ')}
 xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.${type}">
<office:body><office:${type}>${body}</office:${type}></office:body></office:document>`;

const slide = (text) =>
  `<draw:page><draw:frame svg:x="2cm" svg:y="2cm" svg:width="22cm" svg:height="3cm"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame></draw:page>`;

const cell = (value) =>
  /^[1-9]/.test(value)
    ? `<table:table-cell office:value-type="float" office:value="${value}"/>`
    : `<table:table-cell office:value-type="string"><text:p>${value}</text:p></table:table-cell>`;

const rows = cells.map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`).join('');

const originals = {
  fodt: flat('text', `<text:h>${heading}</text:h><text:p>${sentence}</text:p>`),
  fods: flat('spreadsheet', `<table:table table:name="Prices">${rows}</table:table>`),
  fodp: flat('presentation', slide(heading) + slide(sentence)),
};

/** A file as LibreOffice saves it. `original` is `fodt`, `fods` or `fodp`. */
export const savedAs = (original, format) =>
  tool(
    ['soffice', '--headless', '--convert-to', format, `in.${original}`],
    { [`in.${original}`]: originals[original] },
    `in.${format}`,
  );
