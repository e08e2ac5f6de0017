import { ApiError, NetworkError } from '../errors.js';
import { inNode } from '../node.js';
import { type ClientOptions, send } from '../request.js';

export interface BodyRequest {
  method: 'PUT' | 'PATCH';
  url: string;
  headers: Record<string, string>;
  body: Blob | Uint8Array;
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
  const { XMLHttpRequest } = globalThis as unknown as { XMLHttpRequest?: new () => Xhr };
  // In a browser, fetch tells nothing of an upload's progress.
  if (XMLHttpRequest && !inNode) return sendByXhr(new XMLHttpRequest(), request);

  const { method, url, headers, signal, onSent } = request;
  const bytes = request.body instanceof Blob ? new Uint8Array(await request.body.arrayBuffer()) : request.body;
  const body =
    inNode && bytes.length > progressStep
      ? { body: inSteps(bytes, onSent), duplex: 'half', headers: { ...headers, 'Content-Length': `${bytes.length}` } }
      : { body: bytes, headers };
  // To be able to follow a redirect, Node's fetch would keep a copy of the body.
  const response = await send(client, url, {
    method,
    signal,
    ...(inNode && { redirect: 'error' }),
    ...body,
  } as RequestInit);
  await response.body?.cancel();
  return response.headers;
}

function inSteps(bytes: Uint8Array, onSent: (bytes: number) => void): ReadableStream<Uint8Array> {
  let sent = 0;
  return new ReadableStream({
    pull(controller) {
      if (sent >= bytes.length) return controller.close();
      onSent(sent);
      controller.enqueue(bytes.subarray(sent, sent + progressStep));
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
