import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { picture, useServer } from '../support/index.js';

const server = useServer();

/** Pipelined in one write, so that all arrive before the first is answered, however fast the machine. */
function headAtOnce(urls) {
  const { hostname, port, host } = new URL(server.deliveryUrl);
  const requests = urls.map((url) => `HEAD ${url.slice(server.deliveryUrl.length)} HTTP/1.1\r\nHost: ${host}\r\n`);
  const socket = connect(Number(port), hostname);
  socket.write(`${requests.join('\r\n')}Connection: close\r\n\r\n`);
  return text(socket).then((answers) => answers.trimEnd().split('\r\n\r\n'));
}

test('transforms beyond the queue get 503 with Retry-After, and work when asked for again', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const urls = [];
  for (const name of ['a.png', 'b.png', 'c.png']) {
    const { url } = await workspace.put(bucket, name, await picture());
    urls.push(...Array.from({ length: 100 }, (_, at) => `${url}?w=${at + 1}`));
  }
  const original = urls[0].split('?')[0];

  const answers = await headAtOnce([...urls, original]);
  expect(answers.pop()).toMatch(/^HTTP\/1.1 200 /);
  const statuses = answers.map((answer) => Number(answer.split(' ')[1]));
  expect(statuses).toHaveLength(urls.length);
  expect(new Set(statuses)).toEqual(new Set([200, 503]));
  const refused = statuses.indexOf(503);
  expect(answers[refused]).toMatch(/^retry-after: 5$/im);
  await expect.poll(async () => (await fetch(urls[refused], { method: 'HEAD' })).status).toBe(200);
});
