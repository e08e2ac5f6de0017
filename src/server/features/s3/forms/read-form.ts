import { Readable } from 'node:stream';
import { bodyOf, discardBody } from '../../../http/request-body.js';
import { KiB } from '../../../platform/sizes.js';
import { refuse, S3Error } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';

const maxFieldBytes = 20 * KiB;
/** With their boundaries and headers, and the start of the file that may arrive in the same chunks. */
const maxBytesBeforeFile = 512 * KiB;

export interface Form {
  /** Those before the file, by lower-case name. As on Amazon, any after it are ignored. */
  fields: Map<string, string>;
  filename: string;
  /** Throws unless the file arrives whole. */
  file: AsyncIterable<Buffer>;
}

async function createParser({ incoming }: S3Request) {
  const type = incoming.headers['content-type'] ?? '';
  if (!/^multipart\/form-data\b/i.test(type)) {
    refuse('PreconditionFailed', undefined, {
      Condition: 'Bucket POST must be of the enclosure-type multipart/form-data',
    });
  }
  const { Busboy } = await import('@fastify/busboy');
  try {
    return new Busboy({
      headers: { 'content-type': type },
      // Python's requests gives every field a file name, and curl may give the file none.
      isPartAFile: (name) => name?.toLowerCase() === 'file',
      limits: { files: 1, fieldSize: maxFieldBytes + 1 },
    });
  } catch {
    return refuse('MalformedPOSTRequest');
  }
}

/** Reads a form up to the start of its file. The rest is read as `file` is, and dropped once the answer is out. */
export async function readForm(request: S3Request): Promise<Form> {
  const { incoming, response } = request;
  const parser = await createParser(request);
  const body = Readable.from(bodyOf(incoming, response), { objectMode: false });
  response.once('finish', () => body.destroy());
  body.once('close', () => discardBody(incoming));

  return new Promise((resolve, reject) => {
    const fields = new Map<string, string>();
    let file: Readable | undefined;
    let failure: Error | undefined;
    let fieldBytes = 0;
    let bytesRead = 0;
    const abort = (error: Error) => {
      failure ??= error;
      body.unpipe(parser);
      file?.destroy();
      reject(failure);
    };
    const malformed = () => abort(new S3Error('MalformedPOSTRequest'));
    // The parser ends a file that was cut short as it ends a whole one, after an error event.
    async function* contentOf(stream: Readable): AsyncIterable<Buffer> {
      try {
        yield* stream;
      } catch (error) {
        failure ??= error as Error;
      }
      if (failure) throw failure;
    }

    parser.on('field', (name = '', value) => {
      if (file) return;
      fieldBytes += name.length + Buffer.byteLength(value);
      if (fieldBytes > maxFieldBytes) return abort(new S3Error('MaxPostPreDataLengthExceededError'));
      // Amazon joins the values of a repeated field, so a policy is checked against them all.
      const earlier = fields.get(name.toLowerCase());
      fields.set(name.toLowerCase(), earlier === undefined ? value : `${earlier},${value}`);
    });
    parser.on('file', (_name, stream, filename) => {
      file = stream.on('error', malformed);
      resolve({ fields, filename: filename ?? '', file: contentOf(file) });
    });
    parser.on('finish', () =>
      reject(new S3Error('InvalidArgument', 'POST requires exactly one file upload per request')),
    );
    parser.on('error', malformed);
    body.on('error', abort).pipe(parser);
    body.on('data', (chunk: Buffer) => {
      bytesRead += chunk.length;
      if (!file && bytesRead > maxBytesBeforeFile) abort(new S3Error('MaxPostPreDataLengthExceededError'));
    });
  });
}
