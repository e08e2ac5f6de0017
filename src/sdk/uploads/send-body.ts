import { ApiError, NetworkError, UploadError } from '../errors.js';
import { inNode } from '../node.js';
import { type ClientOptions, send } from '../request.js';
import { type OpenSource, openSource } from './source.js';

export interface BodyRequest {
  method: 'PUT' | 'PATCH';
  url: string;
  headers: Record<string, string>;
  /** A source is read as it is sent, so it may be larger than memory. */
  body: Blob | Uint8Array | OpenSource;
  signal?: AbortSignal;
  onSent(bytes: number): void;
}

/** The part of XMLHttpRequest that is used here; Node's types lack it. */
interface Xhr {
  status: number;
  responseText: string;
  upload: { onprogress(event: { loaded: number }): void };
  onloadend(): void;
  open(method: string, url: string): void;
  setRequestHeader(name: string, value: string): void;
  getAllResponseHeaders(): string;
  send(body: unknown): void;
  abort(): void;
}

const progressStep = 256 * 1024;

/** One try at sending bytes, with progress. It gives the headers of a success. */
export async function sendBody(client: ClientOptions, request: BodyRequest): Promise<Headers> {
  request.signal?.throwIfAborted();
  const { method, url, headers, body, signal, onSent } = request;
  const source = 'read' in body ? body : await openSource(body);
  const { XMLHttpRequest } = globalThis as unknown as { XMLHttpRequest?: new () => Xhr };
  // In a browser, fetch tells nothing of an upload's progress.
  if (XMLHttpRequest && !inNode) {
    return sendByXhr(new XMLHttpRequest(), { ...request, body: await source.read(0, source.size) });
  }

  const content =
    inNode && source.size > progressStep
      ? { body: inSteps(source, onSent), duplex: 'half', headers: { ...headers, 'Content-Length': `${source.size}` } }
      : { body: await bytesOf(source, 0, source.size), headers };
  // To be able to follow a redirect, Node's fetch would keep a copy of the body.
  const response = await send(client, url, {
    method,
    signal,
    ...(inNode && { redirect: 'error' }),
    ...content,
  } as RequestInit).catch((error) => {
    // fetch reports a file that could not be read as a fault of the network.
    const cause = error.cause?.cause;
    throw cause instanceof UploadError ? cause : error;
  });
  await response.body?.cancel();
  return response.headers;
}

async function bytesOf(source: OpenSource, start: number, end: number): Promise<Uint8Array> {
  const part = await source.read(start, end);
  return part instanceof Blob ? new Uint8Array(await part.arrayBuffer()) : part;
}

function inSteps(source: OpenSource, onSent: (bytes: number) => void): ReadableStream<Uint8Array> {
  let sent = 0;
  return new ReadableStream({
    async pull(controller) {
      if (sent >= source.size) return controller.close();
      onSent(sent);
      controller.enqueue(await bytesOf(source, sent, Math.min(source.size, sent + progressStep)));
      sent += progressStep;
    },
  });
}

function sendByXhr(xhr: Xhr, { method, url, headers, body, signal, onSent }: BodyRequest): Promise<Headers> {
  return new Promise((resolve, reject) => {
    const abort = () => xhr.abort();
    signal?.addEventListener('abort', abort);
    xhr.upload.onprogress = ({ loaded }) => onSent(loaded);
    xhr.onloadend = () => {
      signal?.removeEventListener('abort', abort);
      if (xhr.status === 0) return reject(new NetworkError(url, undefined));
      const lines = xhr.getAllResponseHeaders().matchAll(/^([^:\r\n]+): (.*)$/gm);
      const answer = new Headers([...lines].map(([, name, value]) => [name, value] as [string, string]));
      if (xhr.status < 300) resolve(answer);
      else reject(new ApiError(xhr.status, answer, xhr.responseText));
    };
    xhr.open(method, url);
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    xhr.send(body);
  });
}
