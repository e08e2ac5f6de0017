import { zipOf } from './archives.js';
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

const openXml = 'http://schemas.openxmlformats.org';
const relationships = (targets) =>
  `<Relationships xmlns="${openXml}/package/2006/relationships">${targets
    .map(
      ([type, target], at) =>
        `<Relationship Id="r${at}" Type="${openXml}/officeDocument/2006/relationships/${type}" Target="${target}"${type === 'hyperlink' ? ' TargetMode="External"' : ''}/>`,
    )
    .join('')}</Relationships>`;

/** An Office file as a program writes it. Each part is `[type, name, xml]`; the first is the main one, and the rest are r0, r1… */
function officeFile(folder, family, [[mainType, mainName, main], ...others]) {
  const parts = others.filter(([, , xml]) => xml);
  const override = ([type, name]) =>
    `<Override PartName="/${folder}/${name}" ContentType="application/vnd.openxmlformats-officedocument.${family}.${type}+xml"/>`;
  return zipOf({
    '[Content_Types].xml': `<Types xmlns="${openXml}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${[[mainType, mainName], ...parts].map(override).join('')}</Types>`,
    '_rels/.rels': relationships([['officeDocument', `${folder}/${mainName}`]]),
    [`${folder}/${mainName}`]: main,
    [`${folder}/_rels/${mainName}.rels`]: relationships(others),
    ...Object.fromEntries(parts.map(([, name, xml]) => [`${folder}/${name}`, xml])),
  });
}

const linking = `xmlns:r="${openXml}/officeDocument/2006/relationships"`;

/** `parts` are `[type, root element, xml]`, or `['hyperlink', address]`. */
export function makeDocx(body, parts = []) {
  const wrap = (root, xml) =>
    `<w:${root} xmlns:w="${openXml}/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" ${linking}>${xml}</w:${root}>`;
  return officeFile('word', 'wordprocessingml', [
    ['document.main', 'document.xml', wrap('document', `<w:body>${body}</w:body>`)],
    ...parts.map(([type, root, xml]) => (xml ? [type, `${type}.xml`, wrap(root, xml)] : [type, root])),
  ]);
}

/** Each sheet has a `name`, `rows` of text, numbers and `{formula, stored}`, and perhaps a `state`. */
export function makeXlsx(sheets) {
  const namespaces = `xmlns="${openXml}/spreadsheetml/2006/main" ${linking}`;
  const cellOf = (value) => {
    if (typeof value === 'string') return `<c t="inlineStr"><is><t>${value}</t></is></c>`;
    return value.formula ? `<c><f>${value.formula}</f><v>${value.stored}</v></c>` : `<c><v>${value}</v></c>`;
  };
  const dataOf = (rows) =>
    rows.map((row) => `<row ht="13" customHeight="1">${row.map(cellOf).join('')}</row>`).join('');
  const index = sheets.map(
    ({ name, state = 'visible' }, at) => `<sheet name="${name}" state="${state}" sheetId="${at + 1}" r:id="r${at}"/>`,
  );
  return officeFile('xl', 'spreadsheetml', [
    ['sheet.main', 'workbook.xml', `<workbook ${namespaces}><sheets>${index.join('')}</sheets></workbook>`],
    ...sheets.map(({ rows }, at) => [
      'worksheet',
      `sheet${at}.xml`,
      `<worksheet ${namespaces}><sheetData>${dataOf(rows)}</sheetData></worksheet>`,
    ]),
  ]);
}
