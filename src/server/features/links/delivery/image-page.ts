import type { ServerResponse } from 'node:http';
import { fail } from '../../../http/errors.js';
import { escapeHtml } from '../../../http/html.js';
import { requestIdOf } from '../../../http/request-id.js';
import type { Source } from './find-source.js';

const policy = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const style =
  'html,body{height:100%;margin:0}body{display:flex;align-items:center;justify-content:center;background:#111}' +
  'img{max-width:100%;max-height:100%}';

/** A page that shows one picture. */
export class ImagePage {
  readonly #imageQuery: Record<string, string>;

  constructor(
    private readonly source: Source,
    private readonly headers: string[],
    { version, mayTransform }: { version: number | undefined; mayTransform: boolean },
  ) {
    if (!source.mime.startsWith('image/')) fail(415, 'Showcase supported only for images');
    // Most browsers show neither TIFF nor HEIC.
    const converted = mayTransform && /tiff|hei[cf]/.test(source.mime);
    this.#imageQuery = { ...(version !== undefined && { v: String(version) }), ...(converted && { fm: 'auto' }) };
  }

  /** The visitor's token, if the file needed one, opens the picture too. */
  send(response: ServerResponse, token: string | undefined): void {
    const query = String(new URLSearchParams({ ...this.#imageQuery, ...(token && { token }) }));
    const [name, link] = [this.source.name, `/a/${this.source.file_id}${query && `?${query}`}`].map(escapeHtml);
    const page =
      '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">' +
      `<title>${name}</title><style>${style}</style><body><img src="${link}" alt="${name}"></body></html>`;
    const own = {
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Length': String(Buffer.byteLength(page)),
      'Content-Security-Policy': policy,
      'X-Content-Type-Options': 'nosniff',
      'X-Request-Id': requestIdOf(response.req),
    };
    response.writeHead(200, [...this.headers, ...Object.entries(own).flat()]).end(page);
  }
}
