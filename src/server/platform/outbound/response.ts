import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { OutboundError } from './rules.js';

/** Read `body` or call `discard`, or the connection stays open until the time limit. */
export class OutboundResponse {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;

  constructor(
    /** After any redirects. */
    readonly url: string,
    private readonly message: IncomingMessage,
    private readonly maxBytes: number,
    private readonly explain: (error: unknown) => unknown,
  ) {
    this.status = message.statusCode as number;
    this.headers = message.headers;
  }

  /** Decompressed unless told otherwise, and counted after that. It throws an `OutboundError` beyond the size or time limit. */
  async *body({ decompress = true, maxBytes = this.maxBytes } = {}): AsyncIterable<Buffer> {
    const tooLarge = () => new OutboundError('too_large', `The answer is larger than ${maxBytes} bytes`);
    try {
      if (Number(this.headers['content-length']) > maxBytes) throw tooLarge();
      let length = 0;
      for await (const chunk of decompress ? this.#decoded() : this.message) {
        length += chunk.length;
        if (length > maxBytes) throw tooLarge();
        yield chunk;
      }
    } catch (error) {
      throw this.explain(error);
    } finally {
      this.discard();
    }
  }

  bytes(maxBytes = this.maxBytes): Promise<Buffer> {
    return buffer(this.body({ maxBytes }));
  }

  discard(): void {
    if (this.message.complete) this.message.resume();
    else this.message.destroy();
  }

  /** Compression is never asked for, but object stores send it regardless. */
  #decoded(): Readable {
    const encoding = this.headers['content-encoding']?.toLowerCase() ?? '';
    if (!/^(gzip|x-gzip|deflate|br)$/.test(encoding)) return this.message;
    const decoder = encoding === 'br' ? createBrotliDecompress() : createUnzip();
    // An error reaches the reader through the decoder.
    return pipeline(this.message, decoder, () => {});
  }
}
