// Short forms for tests of the API, all on one small picture.
import { requestFor, runJob } from './jobs.js';
import { makePicture } from './pictures.js';

export const png = await makePicture('png');

/** Lets `newVisitor` choose its address. */
export const behindProxy = { HOLDFAST_TRUSTED_PROXIES: '127.0.0.1/32,::1/128' };

let visitors = 0;

/** An anonymous caller with limits of its own. */
export const newVisitor = (server) => server.anonymous.with({ 'X-Forwarded-For': `203.0.113.${++visitors}` });

export const create = (client, filename = 'a.png', size = png.length, to = 'jpg', options = undefined) =>
  client.post('/api/conversions', requestFor(filename, size, to, options));
export const convertPng = (client, filename = 'logo.png') => runJob(client, filename, png, 'webp');
export const refusal = (status, code) => ({ status, body: { message: { code } } });
export const statusOf = async (answer) => (await answer).status;
