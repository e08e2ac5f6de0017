import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * Passes TCP connections on to a loopback port. `halt` and `resume` make it an outage; `cutAfter` breaks one answer off;
 * `silence` makes the open connections drop all that they are sent.
 */
export async function startRelay(targetPort) {
  const open = new Set();
  const muters = [];
  const relay = { connections: 0, bytesAnswered: 0, cutAfter: Number.POSITIVE_INFINITY };
  const server = createServer((client) => {
    const target = connect(targetPort, '127.0.0.1');
    const end = () => {
      open.delete(end);
      client.destroy();
      target.destroy();
    };
    open.add(end);
    muters.push(() => client.unpipe(target).resume());
    relay.connections++;
    for (const socket of [client, target]) socket.on('error', end);
    client.on('close', end).pipe(target).pipe(client);
    target.on('data', ({ length }) => {
      relay.bytesAnswered += length;
      relay.cutAfter -= length;
      if (relay.cutAfter > 0) return;
      relay.cutAfter = Number.POSITIVE_INFINITY;
      end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return Object.assign(relay, {
    port,
    resume: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    silence() {
      for (const mute of muters.splice(0)) mute();
    },
    halt() {
      server.close();
      for (const end of open) end();
    },
  });
}
