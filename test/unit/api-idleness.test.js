import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { createApi } from '../../dist/server/http/api.js';
import { createLogger } from '../../dist/server/platform/log.js';
import { ClientResolver } from '../../dist/server/platform/rate-limits/client-resolver.js';

test('the idle limit drops a caller who stalls, but not one who waits for slow work', async () => {
  // The limit is reached when the test says so, not by the clock.
  const slow = {
    operation: { method: 'POST', path: '/api/slow', access: { kind: 'public' }, body: z.object({}) },
    handle: async ({ request }) => void request.socket.emit('timeout'),
  };
  const clients = new ClientResolver({ trustedProxies: [], countryHeader: '' });
  const server = createServer(createApi([slow], async () => ({}), { log: createLogger('silent'), clients }).handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/api/slow`;
  expect((await fetch(url, { method: 'POST', body: '{}' })).status).toBe(204);

  const stalled = request(url, { method: 'POST', headers: { 'Content-Length': 2, Expect: '100-continue' } });
  const [[{ socket }]] = await Promise.all([once(server, 'request'), once(stalled, 'continue')]);
  socket.emit('timeout');
  expect((await once(stalled, 'error'))[0].code).toBe('ECONNRESET');
});
