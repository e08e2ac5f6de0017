import type { ServerResponse } from 'node:http';
import { requestIdOf } from './request-id.js';

export const escapeXml = (text: string): string =>
  text.replace(/[<>&"'\r]/g, (character) => `&#${character.charCodeAt(0)};`);

/** An error in the form that S3 clients and upload libraries expect of storage. */
export function sendXmlError(
  response: ServerResponse,
  status: number,
  fields: Record<string, string>,
  headers: object = {},
): void {
  const requestId = requestIdOf(response.req);
  const elements = Object.entries({ ...fields, RequestId: requestId }).map(
    ([name, text]) => `<${name}>${escapeXml(text)}</${name}>`,
  );
  const body = `<?xml version="1.0" encoding="UTF-8"?>\n<Error>${elements.join('')}</Error>`;
  response.writeHead(status, {
    'Content-Type': 'application/xml',
    'Content-Length': Buffer.byteLength(body),
    'X-Request-Id': requestId,
    'x-amz-request-id': requestId,
    ...headers,
  });
  response.end(body);
}
