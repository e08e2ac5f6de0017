import type { ErrorBody } from '../contract/common.js';
import type { PublicWidget, WidgetResult, WidgetSession } from '../contract/public-widgets.js';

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
/** Their own texts are about the workspace's plan, and mean nothing to a visitor. */
const plainer: Record<string, string> = {
  temporary_intake_storage_limit: noRoom,
  insufficient_storage: noRoom,
  upload_size_limit: 'This file is too large.',
};

async function call<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(url, { ...init, credentials: 'omit' }).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (!response || !body) throw new UploadError(unreachable);
  if (response.ok) return body;
  const { message } = body as ErrorBody;
  const text = typeof message === 'string' ? message : (plainer[message.code] ?? message.message ?? message.code);
  throw new UploadError(text, response.status);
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

export async function upload(widgetUrl: string, file: File, onProgress: (loaded: number) => void) {
  const { uploadUrl, sessionToken } = await call<WidgetSession>(`${widgetUrl}/initialize`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ filename: file.name, size: file.size, contentType: file.type || undefined }),
  });
  await put(uploadUrl, file, onProgress);
  return call<WidgetResult>(`${widgetUrl}/complete`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${sessionToken}` },
  });
}
