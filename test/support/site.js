import { once } from 'node:events';
import { createServer } from 'node:http';
import { lookup } from 'mime-types';
import { afterAll } from 'vitest';
import { picture } from './files.js';

const png = await picture({ width: 8, height: 8 });

/** Bytes of the type that the name says, and different for each name. */
export function fileNamed(name) {
  return /\.png($|\?)/.test(name) ? Buffer.concat([png, Buffer.from(name)]) : Buffer.from(`The file ${name}`);
}

export const answer =
  (body, type, { status = 200, ...headers } = {}) =>
  (response) =>
    response
      .writeHead(status, { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body), ...headers })
      .end(body);

export const redirect = (to) => (response) => response.writeHead(302, { Location: to }).end();

/**
 * A website on loopback, for as long as the test file. A route is text (HTML unless its name says otherwise) or a
 * function of the response. Anything under `/files/` exists too.
 */
export async function startSite() {
  const site = { routes: {}, requests: [], connections: 0, mostAtOnce: 0 };
  let open = 0;
  const server = createServer((request, response) => {
    const { method, url } = request;
    site.requests.push(`${method} ${url}`);
    site.mostAtOnce = Math.max(site.mostAtOnce, ++open);
    response.on('close', () => open--);
    const type = lookup(url.replace(/\?.*/, '')) || 'text/html';
    const route =
      site.routes[url] ?? (url.startsWith('/files/') ? fileNamed(url) : answer('No', 'text/html', { status: 404 }));
    (typeof route === 'function' ? route : answer(route, type))(response, request);
  });
  server.on('connection', () => site.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
  site.host = `127.0.0.1:${server.address().port}`;
  site.url = `http://${site.host}`;
  site.serve = (routes) => Object.assign(site, { routes, requests: [], mostAtOnce: 0 });
  return site;
}

export const scans = '/api/migration-scans';

/** Scans a site to the end, and resolves with the scan and its media. */
export async function scanSite(workspace, url, maxPages) {
  const { id } = await workspace.api.ok('POST', scans, { body: { url, maxPages } });
  await workspace.server.settle();
  return workspace.api.ok('GET', `${scans}/${id}`);
}

export async function importMedia(workspace, { id }, body) {
  await workspace.api.ok('POST', `${scans}/${id}/import`, { body });
  await workspace.server.settle();
  return workspace.api.ok('GET', `${scans}/${id}`);
}
