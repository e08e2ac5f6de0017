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

  /** Decompressed, and counted after that. It throws an `OutboundError` beyond the size or time limit. */
  async *body(): AsyncIterable<Buffer> {
    const tooLarge = () => new OutboundError('too_large', `The answer is larger than ${this.maxBytes} bytes`);
    try {
      if (Number(this.headers['content-length']) > this.maxBytes) throw tooLarge();
      let length = 0;
      for await (const chunk of this.#decoded()) {
        length += chunk.length;
        if (length > this.maxBytes) throw tooLarge();
        yield chunk;
      }
    } catch (error) {
      throw this.explain(error);
    } finally {
      this.discard();
    }
  }

  bytes(): Promise<Buffer> {
    return buffer(this.body());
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
