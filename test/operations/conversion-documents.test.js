// Pages, mail, documents and workbooks come out as their readers see them, and say what they lost.
import { PDFDocument } from '@cantoo/pdf-lib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { convertedWithWarnings, failureOf } from '../support/conversions/jobs.js';
import { makeEml, msgWith } from '../support/conversions/mail.js';
import { makeDocx, makeXlsx } from '../support/conversions/office.js';
import { expectColour, pixelsOf } from '../support/conversions/pictures.js';
import { pdfText, tool } from '../support/conversions/tools.js';
import { describeWith, useServer } from '../support/index.js';

const server = useServer();
const convert = (...request) => convertedWithWarnings(server.workspace.api, ...request);
const failure = (...request) => failureOf(server.workspace.api, ...request);

async function asText(...request) {
  const { bytes, warnings } = await convert(...request);
  return { text: request[2] === 'pdf' ? await pdfText(bytes) : String(bytes).replace(/^\uFEFF/, ''), warnings };
}

const numbered = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}x`);
const lacking = (text, words) => words.filter((word) => !text.includes(word));

describeWith(['bwrap', 'chromium', 'soffice', 'pdftotext'], 'web pages and mail', () => {
  const unseen = `<style>.off { display: none }</style><p class="off">SECRET</p><p hidden>SECRET</p>
    <template><p>SECRET</p></template><div style="max-height:0;overflow:hidden">SECRET</div>
    <p style="position:absolute;left:-9999px">SECRET</p>
    <p style="visibility:hidden">SECRET</p><script>document.write('SEC' + 'RET')</script>`;

  test('a PDF shows all that is wide or scrolls, and nothing that is hidden', async () => {
    const cells = numbered('value_number_', 30);
    const code = numbered('code', 60);
    const lines = numbered('line', 12);
    const page = `<!doctype html><meta http-equiv="refresh" content="0;url=next.html">${unseen}<img src="logo.png">
      <div style="overflow-x:auto"><table><tr>${cells.map((cell) => `<td nowrap>${cell}`).join('')}</table></div>
      <pre>${code.join(' ')}</pre><div style="height:40px;overflow:auto">${lines.join('<br>')}</div>`;
    const { text, warnings } = await asText('a.html', page, 'pdf');
    expect(lacking(text, [...cells, ...code, ...lines])).toEqual([]);
    expect(text).not.toContain('SECRET');
    expect(warnings).toMatch(/Scripts were not run.*\nLeft out: \d linked file/);
  });

  test.each([
    ['is written right to left', '<html dir="rtl">', 20],
    ['hides its overflow', '<style>html, body { overflow-x: hidden }</style><div style="overflow: hidden">', 12],
  ])('a PDF shows the whole table of a page that %s', async (_, start, count) => {
    const cells = numbered('value_number_', count);
    const page = `<!doctype html>${start}<table><tr>${cells.map((cell) => `<td nowrap>${cell}`).join('')}</table>`;
    expect(lacking((await asText('a.html', page, 'pdf')).text, cells)).toEqual([]);
  });

  test('mail whose labels are missing or untrue is read rightly, or refused until its encoding is named', async () => {
    const eml = (label, encoding, words) =>
      iconv.encode(`Subject: ${words}\r\nContent-Type: text/plain;\r\n charset=${label}\r\n\r\n${words}`, encoding);
    const read = async (source, options) => (await asText('a.eml', source, 'txt', options)).text;
    expect(await read(eml('us-ascii', 'utf8', 'Grüße'))).toBe('Subject: Grüße\n\nGrüße\n');
    expect(await read(eml('utf-8', 'utf8', 'a\uFFFDb'))).toBe('Subject: a\uFFFDb\n\na\uFFFDb\n');
    expect(await read(eml('"koi8-r"', 'koi8-r', 'Привет'))).toBe('Subject: Привет\n\nПривет\n');
    const untrue = eml('utf-8', 'latin1', 'Köln');
    expect(await failure('a.eml', untrue, 'txt')).toMatch(/^invalid_input: .*Name the encoding/);
    expect(await read(untrue, { encoding: 'latin1' })).toBe('Subject: Köln\n\nKöln\n');
    const msg = msgWith({ '0037001E': iconv.encode('Совещание', 'cp1251') });
    expect(await failure('a.msg', msg, 'txt')).toMatch(/^invalid_input: .*Name the encoding/);
    expect(await read(msg, { encoding: 'cp1251' })).toBe('Subject: Совещание\n');
  });

  test('text keeps addresses, rows and the breaks that styles make', async () => {
    const html = `${unseen}<h1>Bill</h1><p>See <a href="https://example.test/i/7">this</a></p>
      <div style="display:flex"><span>One</span><span>Two</span></div><table><tr><td>Tea<td>4<tr><td>Jam<td>5</table>`;
    const { text, warnings } = await asText(
      'a.eml',
      await makeEml({ html, attachments: [{ filename: 'a.pdf', content: 'x' }] }),
      'txt',
    );
    expect(text).toMatch(/^Subject: .*\nFrom: Zoë Adler <zoe@example.com>\n/);
    expect(text).toContain(
      'Bill\n\nSee this <https://example.test/i/7>\n\nOne\nTwo\n\nTea\t4\nJam\t5\n\nAttachments:\n- a.pdf',
    );
    expect(text).not.toContain('SECRET');
    expect(warnings).toBe('Attachments are listed, but not included: a.pdf.');
  });

  test("a wiki's export, which is MHTML under the name .doc, is read as a page", async () => {
    const head = 'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n boundary="b"\r\n\r\n--b\r\n';
    const part = 'Content-Type: text/html; charset=UTF-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n';
    const { text } = await asText(
      'a.doc',
      `${head}${part}<p>Gr=C3=BC=C3=9Fe from the wi=\r\nki</p>\r\n--b--\r\n`,
      'txt',
    );
    expect(text).toBe('Grüße from the wiki\n');
  });

  test.each([
    ['big5', '會議通知', { '3FDE': 950 }],
    ['cp932', '会議のお知らせ', { '3FDE': 50_220 }],
    ['windows-1251', 'Совещание', { '3FFD': 1251, '3FDE': 65_001 }],
  ])(
    'an Outlook message in %s is read by its code page, and shows real addresses',
    async (encoding, subject, pages) => {
      const path = '/O=ORG/OU=UNIT/CN=RECIPIENTS/CN=ADA';
      const own = {
        '0037001E': iconv.encode(subject, encoding),
        '0C1A': 'Ada',
        '0C1F': path,
        '007D': 'From: Ada\r\n <ada@example.test>\r\n',
      };
      const msg = msgWith(own, { '__recip_version1.0_#00000000': { 3001: 'Bo', 3003: path } }, pages);
      expect((await asText('a.msg', msg, 'txt')).text).toBe(
        `Subject: ${subject}\nFrom: Ada <ada@example.test>\nTo: Bo\n`,
      );
    },
  );

  test('a drawing with CSS variables has its colours and its transparency', async () => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><style>:root{--c:#e61e28}</style><rect width="20" height="20" fill="var(--c)"/></svg>`;
    const pixels = await pixelsOf((await convert('a.svg', svg, 'png', { width: 80 })).bytes, 'png');
    expect(pixels).toMatchObject({ width: 80, height: 40 });
    expectColour(pixels.at(0.45, 0.9), [230, 30, 40, 255]);
    expect(pixels.at(0.75, 0.5)[3]).toBe(0);
  });
});

describeWith(['bwrap', 'soffice', 'pdftotext', 'ebook-convert'], 'documents', () => {
  const run = (text, style = '') => `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const paragraph = (...runs) => `<w:p>${runs.join('')}</w:p>`;
  const by = 'w:author="A" w:date="2024-01-01T00:00:00Z"';
  const deleted = (text) => `<w:del w:id="1" ${by}><w:r><w:delText>${text}</w:delText></w:r></w:del>`;
  const item = (content, mark = '') =>
    paragraph(`<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>${mark}</w:pPr>`, content);

  test('text is what a reader of the final document reads, in order', async () => {
    const cells = (...texts) => `<w:tr>${texts.map((text) => `<w:tc>${paragraph(run(text))}</w:tc>`).join('')}</w:tr>`;
    const box = `<w:r><w:pict><v:shape type="#_x0000_t202" style="width:90pt;height:40pt"><v:textbox><w:txbxContent>${paragraph(run('Boxed'))}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>`;
    const equation = `<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"><m:r><m:t>x</m:t></m:r></m:oMath>`;
    const body = [
      paragraph(
        run('The fee is '),
        deleted('100'),
        `<w:ins w:id="2" ${by}>${run('250')}</w:ins>`,
        run(' euros.'),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
      ),
      item(run('First')),
      item(deleted('Struck'), `<w:rPr><w:del w:id="3" ${by}/></w:rPr>`),
      item(run('Second')),
      paragraph(run('SECRET', '<w:vanish/>'), `<w:hyperlink r:id="r3">${run('Terms')}</w:hyperlink>`, box),
      `<w:tbl>${cells('Tea', '4')}${cells('Jam', '5')}</w:tbl>`,
      paragraph(run('End '), equation),
      '<w:sectPr><w:headerReference w:type="default" r:id="r1"/></w:sectPr>',
    ];
    const level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>';
    const docx = await makeDocx(body.join(''), [
      ['footnotes', 'footnotes', `<w:footnote w:id="2">${paragraph(run('Before tax.'))}</w:footnote>`],
      ['header', 'hdr', paragraph(run('Acme Ltd'))],
      [
        'numbering',
        'numbering',
        `<w:abstractNum w:abstractNumId="0">${level}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
      ],
      ['hyperlink', 'https://example.test/terms'],
    ]);
    const { text } = await asText('a.docx', docx, 'txt');
    expect(text.trim().split(/\s*\n\s*/)).toEqual([
      ...['Acme Ltd', 'The fee is 250 euros.[1]', '1. First', '2. Second', 'Terms <https://example.test/terms>'],
      ...['Boxed', 'Tea\t4', 'Jam\t5', 'End x', '[1] Before tax.'],
    ]);
  });

  test('plain text under the name .doc keeps what only looks like markup', async () => {
    const note = 'Write to <p@example.test> if a <p is open\n';
    expect((await asText('a.doc', note, 'txt')).text).toBe(note);
  });

  test('the columns of a PDF are read one after the other, and pages without text are named', async () => {
    const pdf = await PDFDocument.create();
    const page = pdf.addPage();
    const words = { left: numbered('left', 12), right: numbered('right', 12) };
    for (let at = 0; at < 12; at++) {
      const line = (side, x) =>
        page.drawText(`${words[side][at]} is a line of words that fills its column`, { x, y: 700 - at * 13, size: 10 });
      line('left', 50);
      line('right', 320);
    }
    pdf.addPage();
    const { text, warnings } = await asText('a.pdf', Buffer.from(await pdf.save()), 'txt');
    expect(text.match(/(left|right)\d+x/g)).toEqual([...words.left, ...words.right]);
    expect(warnings).toMatch(/hold no text.*: 2\.$/);
    pdf.removePage(0);
    expect(await failure('a.pdf', Buffer.from(await pdf.save()), 'txt')).toMatch(/^unsupported_content: .*no text/);
  });

  test('every major script gets a font, and a letter that has none is named', async () => {
    const { bytes, warnings } = await convert('a.txt', 'กขคง\nकखगघ\n안녕\nதமிழ்\n\u{323B0}\n', 'pdf');
    const fonts = String(await tool(['pdffonts', 'in'], { in: bytes }));
    expect(lacking(fonts, ['Thai', 'Devanagari', 'CJK', 'Tamil'])).toEqual([]);
    expect(warnings).toMatch(/no font for \u{323B0},/u);
  });
});

describeWith(['bwrap', 'soffice', 'pdftotext'], 'spreadsheets', () => {
  test('CSV holds the first sheet that shows something, with its formulas calculated', async () => {
    const xlsx = await makeXlsx([
      { name: 'Helper', state: 'hidden', rows: [['hidden']] },
      { name: 'Blank', rows: [] },
      { name: 'Q1 &amp; Q2', rows: [[10, 32, { formula: 'SUM(A1:B1)', stored: '0.0' }]] },
      { name: 'Notes', rows: [['later']] },
    ]);
    expect(await asText('a.xlsx', xlsx, 'csv')).toEqual({
      text: '10,32,42\n',
      warnings: 'A CSV holds one sheet, here Q1 & Q2. Left out: Helper, Notes.',
    });
    expect(await failure('a.xlsx', xlsx, 'csv', { sheet: 'Q3' })).toMatch(/^invalid_option: .*Helper, Blank/);
  });

  test('a named sheet keeps the results that Excel stored, also in a workbook that is called .csv', async () => {
    const rows = [[{ formula: '_xlfn.NEWFUNCTION(1)', stored: 7 }]];
    const xlsx = await makeXlsx([
      { name: 'One', rows: [['first']] },
      { name: 'Two', rows },
    ]);
    expect(await asText('a.csv', xlsx, 'csv', { sheet: 'two' })).toEqual({ text: '7\n', warnings: '' });
  });

  test('a PDF shows whole cells, and each row on one page', async () => {
    const words = numbered('word', 400);
    const heads = numbered('head', 14);
    const rows = [heads, [123_456_789_012, words.join(' '), 'Ada']];
    const { text } = await asText('a.xlsx', await makeXlsx([{ name: 'S', rows }]), 'pdf');
    expect(lacking(text.split('\f')[0], [...words, ...heads, '123456789012', 'Ada'])).toEqual([]);
  });

  test('exports that are called .xls are read by their content', async () => {
    const row = (...cells) =>
      `<Row>${cells.map((cell) => `<Cell><Data ss:Type="String">${cell}</Data></Cell>`).join('')}</Row>`;
    const namespace = 'urn:schemas-microsoft-com:office:spreadsheet';
    const xml = `<?xml version="1.0"?>\n<Workbook xmlns="${namespace}" xmlns:ss="${namespace}"><Worksheet ss:Name="S"><Table>${row('Name', 'Qty')}${row('Bölt', '012')}</Table></Worksheet></Workbook>`;
    const tabs = iconv.encode('Name\tQty\r\nBölt\t012\r\n', 'utf-16le', { addBOM: true });
    const html = '<table><tr><td>Name<td>Qty<tr><td>Bölt<td><b>012</b></table>';
    for (const source of [xml, tabs, html])
      expect((await asText('a.xls', source, 'csv')).text).toBe('Name,Qty\nBölt,012\n');
  });

  test('markup in a cell does not make a CSV a page', async () => {
    const csv = '<p>id</p>,body\n1,<div>x</div>\n';
    expect((await asText('a.csv', csv, 'csv')).text).toBe(csv);
    expect((await asText('a.xls', csv.replaceAll(',', '\t').replace('<p>id</p>', 'id'), 'csv')).text).toBe(
      'id,body\n1,<div>x</div>\n',
    );
  });

  test('text in a legacy encoding is read as it is named, and otherwise only if it is Western', async () => {
    const japanese = iconv.encode('商品,価格\n', 'cp932');
    expect(await failure('a.csv', japanese, 'csv')).toMatch(/^invalid_input: .*Name the encoding/);
    expect(await failure('a.csv', japanese, 'csv', { encoding: 'utf-8' })).toMatch(/Line 1 is not valid utf-8/);
    expect(await asText('a.csv', japanese, 'csv', { encoding: 'CP932' })).toEqual({
      text: '商品,価格\n',
      warnings: '',
    });
    expect((await asText('a.csv', iconv.encode('São,Ø\n', 'cp850'), 'csv', { encoding: 'cp850' })).text).toBe(
      'São,Ø\n',
    );
    expect((await asText('a.csv', '\x1b$B2q5D\x1b(B\n', 'csv')).text).toBe('会議\n');
    expect((await asText('a.csv', iconv.encode('José,£5\n', 'cp1252'), 'csv')).warnings).toContain('Windows-1252');
  });
});
