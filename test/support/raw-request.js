import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** For what `fetch` will not do: set Host, pick the source address, or leave conditional headers alone. */
export function rawRequest(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { family: 4, ...options }, (response) => {
      buffer(response).then(
        (bytes) => resolve({ status: response.statusCode, headers: response.headers, bytes, text: String(bytes) }),
        reject,
      );
    })
      .on('error', reject)
      .end(body);
  });
}
