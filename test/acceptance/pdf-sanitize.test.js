import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bytesOf, describeWith, sha256, useServer } from '../support/index.js';
import { pdfStream, pdfWith } from '../support/pdf.js';

const server = useServer();
const settings = { pdf_sanitize_enabled: true };

/** Runs a program on a PDF. `args` puts the file's path among the arguments. */
async function run(program, pdf, args) {
  const path = join(server.folder, 'checked.pdf');
  await writeFile(path, pdf);
  return (await promisify(execFile)(program, args(path), { encoding: 'buffer' })).stdout;
}
const rewrite = (pdf, ...options) => run('qpdf', pdf, (path) => [...options, path, '-']);
/** Every object as another reader sees it, uncompressed, whether or not anything refers to it. */
const laidBare = async (pdf) =>
  (await rewrite(pdf, '--qdf', '--object-streams=disable', '--preserve-unreferenced')).toString('latin1');

const link = (action) => `<< /Type /Annot /Subtype /Link /Rect [0 0 9 9] /A ${action} >>`;
const active = pdfWith(['Quarterly figures'], {
  catalog: `/OpenAction 6 0 R /Names << /JavaScript << /Names [(a) 6 0 R] >> /EmbeddedFiles << /Names [(a) 8 0 R] >> >>
    /AF [8 0 R] /AcroForm << /Fields [] /XFA 10 0 R >>`,
  page: `/AA << /O << /S /#4AavaScript /#4AS (PAYLOAD-upper) >> /C << /S /#4aavaScript /#4aS (PAYLOAD-lower) >> >> /Annots [
    ${link('<< /S 11 0 R /F (PAYLOAD-launch) >>')}
    ${link('<< /S /URI /URI (javascript:PAYLOAD-link) >>')}
    ${link('<< /S /URI /URI (https://example.com/kept) /Next [<< /S /Launch /F (PAYLOAD-chained) >>] >>')}
    << /Type /Annot /Subtype /FileAttachment /Rect [0 0 9 9] /FS 8 0 R >> ]`,
  objects: [
    '<< /S /JavaScript /JS 7 0 R >>',
    pdfStream('PAYLOAD-script'),
    '<< /Type /Filespec /F (PAYLOAD-name) /EF << /F 9 0 R >> >>',
    pdfStream('PAYLOAD-attachment'),
    pdfStream('PAYLOAD-form'),
    '/Launch',
    pdfStream('PAYLOAD-orphan'),
  ],
});

describeWith(['qpdf', 'pdftotext'], 'pdf_sanitize_enabled', () => {
  test.each([
    ['plain', async () => active],
    ['compressed', () => rewrite(active, '--object-streams=generate', '--linearize')],
    ['copy-protected', () => rewrite(active, '--encrypt', '', 'owner', '256', '--extract=n', '--')],
  ])('serves a %s PDF with its text and web links, and nothing that runs or is attached', async (_, make) => {
    const original = await make();
    const bucket = await server.workspace.addBucket({ settings });
    expect(await laidBare(original)).toContain('PAYLOAD-script');
    const { url } = await server.workspace.put(bucket, 'a.pdf', original);
    const response = await fetch(url);
    const copy = await bytesOf(response);
    expect([response.status, response.headers.get('etag')]).toEqual([200, `"${sha256(copy)}"`]);
    const objects = await laidBare(copy);
    expect(objects + copy.toString('latin1')).not.toMatch(/PAYLOAD|JavaScript|Launch|EmbeddedFile/);
    expect(objects).toContain('(https://example.com/kept)');
    expect(String(await run('pdftotext', copy, (path) => [path, '-']))).toContain('Quarterly figures');
  });

  test('holds for every form of the link, and only while it is on', async () => {
    const { workspace } = server;
    const bucket = await workspace.addBucket({ settings });
    const { url, assetId } = await workspace.put(bucket, 'a.pdf', active);
    const preview = await workspace.api.ok('GET', `/api/assets/object/${assetId}/preview`);
    const [copy, ...others] = await Promise.all(
      [url, `${url}?v=1`, `${url}/a.pdf?download=1`, preview.url].map((link) => bytesOf(fetch(link))),
    );
    expect(copy.toString('latin1')).toMatch(/^%PDF(?!.*PAYLOAD)/s);
    expect(others).toEqual([copy, copy, copy]);
    expect(await bytesOf(fetch(url, { headers: { Range: 'bytes=-40' } }))).toEqual(copy.subarray(-40));
    await workspace.api.ok('POST', `/api/assets/${bucket}/settings`, { body: { pdf_sanitize_enabled: false } });
    expect(await bytesOf(fetch(url))).toEqual(active);
  });

  test('never serves the original of a PDF that it cannot read', async () => {
    const bucket = await server.workspace.addBucket({ settings });
    for (const unreadable of ['%PDF-1.7\nPAYLOAD', await rewrite(active, '--encrypt', 'user', 'owner', '256', '--')]) {
      const response = await fetch((await server.workspace.put(bucket, 'a.pdf', unreadable)).url);
      expect([response.status, (await response.json()).message.code]).toEqual([422, 'pdf_sanitize_failed']);
    }
  });
});
