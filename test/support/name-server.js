import { createSocket } from 'node:dgram';
import { once } from 'node:events';

const types = { 1: 'A', 16: 'TXT' };
const headerLength = 12;

function questionOf(query) {
  const labels = [];
  let at = headerLength;
  for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  return { name: labels.join('.').toLowerCase(), type: query.readUInt16BE(at + 1), end: at + 5 };
}

function recordOf(type, value) {
  const pieces =
    types[type] === 'A'
      ? value.split('.').map(Number)
      : [value].flat().flatMap((text) => [text.length, ...Buffer.from(text)]);
  // A pointer to the question's name, the type, the class IN, no time to live, and the data's length.
  return Buffer.from([0xc0, headerLength, 0, type, 0, 1, 0, 0, 0, 0, 0, pieces.length, ...pieces]);
}

/** A DNS server on loopback. It answers from `zone`, such as `{'a.test': {A: ['127.0.0.1'], TXT: ['text']}}`. */
export async function startNameServer() {
  const zone = {};
  const socket = createSocket('udp4', (query, { port, address }) => {
    const { name, type, end } = questionOf(query);
    const records = (zone[name]?.[types[type]] ?? []).map((value) => recordOf(type, value));
    const header = Buffer.from([
      query[0],
      query[1],
      0x85,
      zone[name] ? 0x80 : 0x83,
      0,
      1,
      0,
      records.length,
      0,
      0,
      0,
      0,
    ]);
    socket.send(Buffer.concat([header, query.subarray(headerLength, end), ...records]), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return { zone, address: `127.0.0.1:${socket.address().port}`, stop: () => void socket.close() };
}
