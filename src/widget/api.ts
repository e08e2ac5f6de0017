import type { ErrorBody } from '../contract/common.js';
import type { PublicWidget, WidgetResult, WidgetSession, WidgetSessionState } from '../contract/public-widgets.js';
import { withPlainTypes } from '../contract/type-words.js';
import { addDoubt, dropDoubt, dropDoubtsOf, tokenInDoubt } from './in-doubt.js';

type Result = Pick<WidgetResult, 'status' | 'assetId'>;

export class UploadError extends Error {
  constructor(
    message: string,
    /** 0 where no answer could be read. */
    readonly status = 0,
  ) {
    super(message);
  }
}

const unreachable = 'The upload service cannot be reached. Check your connection and try again.';
const noRoom = 'There is no room for this file at present.';
const tooLarge = 'This file is too large.';
/** Their own texts are about the workspace's plan, and mean nothing to a visitor. */
const plainer: Record<string, string> = {
  temporary_intake_storage_limit: noRoom,
  insufficient_storage: noRoom,
  upload_size_limit: tooLarge,
  rate_limit_exceeded: 'Too many files were sent at once. Wait a minute and try again.',
};

async function call<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(url, { ...init, credentials: 'omit' }).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (!response || !body) throw new UploadError(unreachable);
  if (response.ok) return body;
  const { message } = body as ErrorBody;
  if (response.status === 413 && typeof message === 'string') throw new UploadError(tooLarge, 413);
  const text = typeof message === 'string' ? message : (plainer[message.code] ?? message.message ?? message.code);
  throw new UploadError(withPlainTypes(text), response.status);
}

export const readWidget = (widgetUrl: string): Promise<PublicWidget> => call(widgetUrl);

/** Only XMLHttpRequest reports the progress of an upload in every browser. */
function put(url: string, file: File, onProgress: (loaded: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('PUT', url);
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onloadend = () => {
      if (request.status === 200) resolve();
      else if (request.status === 413) reject(new UploadError(noRoom, request.status));
      else reject(new UploadError(request.status ? 'The upload failed. Try again.' : unreachable, request.status));
    };
    request.send(file);
  });
}

const bearing = (token: string) => ({ headers: { Authorization: `Bearer ${token}` } });

/** Undefined if the session was never handed in. */
async function findResult(widgetUrl: string, token: string): Promise<Result | undefined> {
  const { status, assetId } = await call<WidgetSessionState>(`${widgetUrl}/session`, bearing(token)).catch((error) => {
    // A session that was left unfinished is forgotten after a day.
    if (error.status === 401) return { status: 'uploading', assetId: null } as const;
    throw new UploadError('It is not known whether this file arrived. Choose it again; it will not be sent twice.');
  });
  dropDoubt(token);
  if (status === 'failed') throw new UploadError('This file was not accepted.', 422);
  return status === 'uploading' ? undefined : { status, assetId };
}

export async function upload(
  widgetUrl: string,
  mode: PublicWidget['mode'],
  file: File,
  onProgress: (loaded: number) => void,
): Promise<Result> {
  const earlier = tokenInDoubt(widgetUrl, file);
  const arrived = earlier && (await findResult(widgetUrl, earlier));
  if (arrived) return arrived;

  const { uploadUrl, sessionToken } = await call<WidgetSession>(`${widgetUrl}/initialize`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ filename: file.name, size: file.size, contentType: file.type || undefined }),
  });
  await put(uploadUrl, file, onProgress);
  // This file takes the place of earlier ones, so one of those that is chosen again has to be sent again.
  if (mode === 'replace') dropDoubtsOf(widgetUrl);
  // Noted first, since the page may be reloaded before any answer comes.
  addDoubt(widgetUrl, file, sessionToken);
  try {
    const result = await call<WidgetResult>(`${widgetUrl}/complete`, { method: 'POST', ...bearing(sessionToken) });
    dropDoubt(sessionToken);
    return result;
  } catch (error) {
    const { status } = error as UploadError;
    // A browser may repeat a request whose connection broke, and then hears that the session is used.
    if (status !== 0 && status !== 409 && status < 500) {
      dropDoubt(sessionToken);
      throw error;
    }
    const result = await findResult(widgetUrl, sessionToken);
    if (result) return result;
    throw error;
  }
}
