import { createHash } from 'node:crypto';
import { equalInConstantTime } from '../../../platform/crypto/tokens.js';
import { type Signer, sha256Hex } from '../auth/signature.js';
import { refuse } from '../protocol/errors.js';
import { splitOnce } from '../protocol/uri.js';

const maxLineLength = 256;
const maxTrailerLines = 8;
const chunkHeader = /^([\da-fA-F]{1,12})(?:;chunk-signature=([\da-f]{64}))?$/;
const noBytesHash = sha256Hex('');

export interface Framing {
  /** The length without the framing. */
  size: number;
  /** Absent where chunks are not signed. */
  signer?: Signer | undefined;
  /** Receives the trailers, by lower-case name. */
  trailers: Map<string, string>;
}

function malformed(problem: string): never {
  return refuse('IncompleteBody', `The aws-chunked body ${problem}`);
}

class ByteReader {
  #held: Buffer = Buffer.alloc(0);

  constructor(private readonly source: AsyncIterator<Buffer>) {}

  async #fill(): Promise<boolean> {
    while (this.#held.length === 0) {
      const { done, value } = await this.source.next();
      if (done) return false;
      this.#held = value;
    }
    return true;
  }

  #cut(length: number): Buffer {
    const bytes = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(length);
    return bytes;
  }

  /** At least one byte, and at most `limit`. */
  async some(limit: number): Promise<Buffer> {
    return (await this.#fill()) ? this.#cut(limit) : malformed('is cut short');
  }

  /** Null at the end of the body. */
  async line(): Promise<string | null> {
    let line = '';
    while (await this.#fill()) {
      const end = this.#held.subarray(0, maxLineLength).indexOf('\n');
      line += this.#cut(end < 0 ? maxLineLength : end + 1).toString('latin1');
      if (line.length > maxLineLength) malformed(`has a line of more than ${maxLineLength} bytes`);
      if (end >= 0) return line.replace(/\r?\n$/, '');
    }
    return line === '' ? null : malformed('is cut short');
  }
}

/** Each signature covers the one before it, starting from the request's own. */
function signatureChain(signer: Signer) {
  let previous = signer.seed;
  return (kind: 'PAYLOAD' | 'TRAILER', hashes: string, given = '') => {
    previous = signer.sign(`AWS4-HMAC-SHA256-${kind}`, `${previous}\n${hashes}`);
    if (!equalInConstantTime(previous, given)) refuse('SignatureDoesNotMatch', 'A chunk or trailer is wrongly signed');
  };
}

/**
 * The bytes inside the framing. A chunk's bytes are passed on before its signature is checked, which
 * keeps memory flat for chunks of any size; nothing may be kept unless the iteration ends without an error.
 */
export async function* decodeChunks(source: AsyncIterable<Buffer>, framing: Framing): AsyncIterable<Buffer> {
  const iterator = source[Symbol.asyncIterator]();
  const reader = new ByteReader(iterator);
  const verify = framing.signer && signatureChain(framing.signer);
  try {
    for (let remaining = framing.size; ; ) {
      const header = (await reader.line()) ?? malformed('is cut short');
      const [, hexSize, signature] = chunkHeader.exec(header) ?? malformed('has a malformed chunk header');
      const size = Number.parseInt(hexSize as string, 16);
      if (size > remaining || (size === 0 && remaining > 0)) malformed('differs from x-amz-decoded-content-length');
      const hash = verify && createHash('sha256');
      for (const end = remaining - size; remaining > end; ) {
        const bytes = await reader.some(remaining - end);
        remaining -= bytes.length;
        hash?.update(bytes);
        yield bytes;
      }
      verify?.('PAYLOAD', `${noBytesHash}\n${hash?.digest('hex')}`, signature);
      if (size === 0) break;
      if ((await reader.line()) !== '') malformed('has a chunk that differs from its declared size');
    }
    const signature = await readTrailers(reader, framing.trailers);
    const signed = [...framing.trailers].map(([name, value]) => `${name}:${value}\n`).join('');
    if (signed !== '') verify?.('TRAILER', sha256Hex(signed), signature);
  } finally {
    await iterator.return?.();
  }
}

/** Returns their signature, if any. Clients differ in where they put empty lines. */
async function readTrailers(reader: ByteReader, trailers: Map<string, string>): Promise<string | undefined> {
  let signature: string | undefined;
  for (let count = 0; ; count++) {
    const line = await reader.line();
    if (line === null) return signature;
    if (count === maxTrailerLines || (line !== '' && !line.includes(':'))) refuse('MalformedTrailerError');
    const [name, value] = splitOnce(line, ':');
    if (name.toLowerCase() === 'x-amz-trailer-signature') signature = value.trim();
    else if (line !== '') trailers.set(name.toLowerCase(), value.trim());
  }
}
