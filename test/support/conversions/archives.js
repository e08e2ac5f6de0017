import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { ZipFile } from 'yazl';

/** Little-endian numbers, each given with its length. */
const fields = (...pairs) =>
  Buffer.concat(pairs.map(([length, value]) => Buffer.from(new Uint32Array([value]).buffer).subarray(0, length)));

export function zipOf(entries) {
  const archive = new ZipFile();
  for (const [name, bytes] of Object.entries(entries)) archive.addBuffer(Buffer.from(bytes), name);
  archive.end();
  return buffer(archive.outputStream);
}

/** Empty entries whose names are stored as given, without the flag for UTF-8, and perhaps again as a Unicode Path. */
export function zipNaming(names, statedSize = 0, unicodeNames = []) {
  const local = [];
  const central = [];
  let offset = 0;
  for (const [at, name] of names.entries()) {
    const unicode = Buffer.from(unicodeNames[at] ?? '');
    const extra = unicode.length
      ? Buffer.concat([fields([2, 0x7075], [2, unicode.length + 5], [1, 1], [4, crc32(name)]), unicode])
      : unicode;
    const common = fields(
      [2, 20],
      [2, 0],
      [2, statedSize ? 8 : 0],
      [4, 0x210000],
      [4, crc32('')],
      [4, 0],
      [4, statedSize],
      [2, name.length],
      [2, extra.length],
    );
    local.push(Buffer.concat([Buffer.from('PK\x03\x04'), common, name, extra]));
    central.push(
      Buffer.concat([Buffer.from('PK\x01\x02\x14\0'), common, Buffer.alloc(10), fields([4, offset]), name, extra]),
    );
    offset += local.at(-1).length;
  }
  const directory = Buffer.concat(central);
  const end = fields([4, 0], [2, names.length], [2, names.length], [4, directory.length], [4, offset], [2, 0]);
  return Buffer.concat([...local, directory, Buffer.from('PK\x05\x06'), end]);
}

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

function rarHeader(...parts) {
  const body = Buffer.from(parts.flat());
  const sized = Buffer.from([...varint(body.length), ...body]);
  return Buffer.concat([fields([4, crc32(sized)]), sized]);
}

/** RAR 5 without compression. A null stands for a folder. */
export function rarOf(entries) {
  const files = Object.entries(entries).flatMap(([path, content]) => {
    const data = Buffer.from(content ?? '');
    const size = varint(data.length);
    const name = [...Buffer.from(path)];
    const kind = content === null ? [5, size, 0x10] : [4, size, 0x20];
    return [rarHeader(2, 2, size, ...kind, [...fields([4, crc32(data)])], 0, 0, name.length, name), data];
  });
  return Buffer.concat([Buffer.from('Rar!\x1a\x07\x01\0'), rarHeader(1, 0, 0), ...files, rarHeader(5, 0, 0)]);
}
