import { createHash } from 'node:crypto';
import { bodyOf } from '../../../http/request-body.js';
import type { Call } from '../call.js';
import { invalidArgument, notImplemented, refuse } from '../protocol/errors.js';
import { decodeChunks } from './aws-chunked.js';
import {
  type Algorithm,
  type Checksum,
  createHasher,
  digestOf,
  type Hasher,
  hashing,
  headerFor,
  refuseChecksum,
} from './checksums.js';
import { declaredChecksum } from './declared-checksum.js';
import { maxXmlBytes, parseXml, type XmlElement } from './parse-xml.js';

/** The values of `x-amz-content-sha256` that announce aws-chunked framing, and whether the chunks are signed. */
const chunkedForms = new Map([
  ['STREAMING-AWS4-HMAC-SHA256-PAYLOAD', true],
  ['STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER', true],
  ['STREAMING-UNSIGNED-PAYLOAD-TRAILER', false],
]);

/** A request's body, and everything that its headers claim about it. */
export class Payload {
  /** Undefined for plain HTTP chunking, which declares no length. */
  readonly size: number | undefined;
  /** What to compute as the bytes pass. It may be set where the request declares none. */
  algorithm: Algorithm | undefined;
  readonly #form: string;
  readonly #md5: string | undefined;
  readonly #declared: ReturnType<typeof declaredChecksum>;
  readonly #trailers = new Map<string, string>();
  #hasher: Hasher | undefined;

  /** With `hasChecksum` false, the checksum headers are about something other than this body. */
  constructor(
    private readonly call: Call,
    hasChecksum = true,
  ) {
    const { request, signer } = call;
    // The header may be unsigned, so it counts only where the signature leaves the body open.
    const sent = signer.payloadHash === 'UNSIGNED-PAYLOAD' ? request.header('x-amz-content-sha256') : undefined;
    this.#form = parseForm(sent ?? signer.payloadHash);
    this.#md5 = parseMd5(request.header('content-md5'));
    this.#declared = hasChecksum ? declaredChecksum(request) : undefined;
    this.algorithm = this.#declared?.algorithm;

    const isFramed = chunkedForms.has(this.#form);
    const lengthHeader = isFramed ? 'x-amz-decoded-content-length' : 'content-length';
    const length = request.header(lengthHeader);
    if (length === undefined) {
      if (isFramed) refuse('MissingContentLength', `An aws-chunked body needs ${lengthHeader}`);
    } else if (!/^\d{1,15}$/.test(length)) invalidArgument(lengthHeader, length, 'must be a number of bytes');
    this.size = length === undefined ? undefined : Number(length);
  }

  /** Read them all, and then call `verify` before keeping any. */
  async bytes(): Promise<AsyncIterable<Buffer>> {
    const { request, signer } = this.call;
    const body = bodyOf(request.incoming, request.response);
    this.#hasher = this.algorithm && (await createHasher(this.algorithm));
    const isSigned = chunkedForms.get(this.#form);
    if (isSigned === undefined) return hashing(body, this.#hasher);
    const framing = { size: this.size as number, signer: isSigned ? signer : undefined, trailers: this.#trailers };
    return hashing(decodeChunks(body, framing), this.#hasher);
  }

  /** Takes the hashes that staging has computed anyway, and returns the checksum to store. */
  async verify({ md5, sha256 }: { md5: string; sha256: string }): Promise<Checksum | undefined> {
    if (this.#form.length === 64 && this.#form.toLowerCase() !== sha256) refuse('XAmzContentSHA256Mismatch');
    if (this.#md5 !== undefined && this.#md5 !== md5) refuse('BadDigest');
    const { algorithm } = this;
    if (!algorithm || !this.#hasher) return undefined;
    const value = await digestOf(this.#hasher);
    if (this.#declared) {
      const claimed =
        this.#declared.value ?? this.#trailers.get(headerFor(algorithm)) ?? refuse('MalformedTrailerError');
      if (claimed !== value) refuseChecksum(algorithm);
    }
    return { algorithm, value };
  }

  /** For bodies that are instructions rather than content. */
  async read(limit = maxXmlBytes()): Promise<Buffer> {
    const tooLarge = () => refuse('MaxMessageLengthExceeded', `The request body is larger than ${limit} bytes`);
    if ((this.size ?? 0) > limit) tooLarge();
    const chunks: Buffer[] = [];
    let length = 0;
    for await (const chunk of await this.bytes()) {
      length += chunk.length;
      if (length > limit) tooLarge();
      chunks.push(chunk);
    }
    const body = Buffer.concat(chunks);
    await this.verify(hashesOf(body));
    return body;
  }

  async readXml(rootName: string): Promise<XmlElement> {
    return parseXml(await this.read(maxXmlBytes(rootName)), rootName);
  }
}

export function hashesOf(bytes: Buffer): { md5: string; sha256: string } {
  const [md5, sha256] = ['md5', 'sha256'].map((name) => createHash(name).update(bytes).digest('hex'));
  return { md5: md5 as string, sha256: sha256 as string };
}

function parseForm(form: string): string {
  if (form === 'UNSIGNED-PAYLOAD' || chunkedForms.has(form) || /^[\da-f]{64}$/i.test(form)) return form;
  if (form.startsWith('STREAMING-AWS4-ECDSA')) notImplemented('Signature Version 4A');
  return invalidArgument('x-amz-content-sha256', form, 'must be a SHA-256, UNSIGNED-PAYLOAD or a STREAMING- form');
}

function parseMd5(header: string | undefined): string | undefined {
  if (header === undefined) return undefined;
  return /^[A-Za-z\d+/]{22}==$/.test(header) ? Buffer.from(header, 'base64').toString('hex') : refuse('InvalidDigest');
}
