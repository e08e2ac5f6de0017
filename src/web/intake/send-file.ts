import { fileHeadLength } from '../../contract/file-head.js';
import { sendBody } from '../../sdk/uploads/send-body.js';
import { formatBytes } from '../ui/index.js';

/** The last part of the page's address. */
export const linkToken = location.pathname.split('/')[2] || 'missing';

export async function putFile(url: string, file: File, onProgress: (share: number) => void): Promise<void> {
  const headers = { 'Content-Type': 'application/octet-stream' };
  const onSent = (bytes: number) => onProgress(bytes / file.size);
  await sendBody({ baseUrl: '' }, { method: 'PUT', url, headers, body: file, onSent });
}

/** The first bytes in base64, by which the server tells a file's type before it is sent. */
export async function readHead(file: File): Promise<string> {
  try {
    return btoa(String.fromCharCode(...new Uint8Array(await file.slice(0, fileHeadLength).arrayBuffer())));
  } catch (cause) {
    throw new Error(`${file.name} was changed or moved after you chose it. Choose it again`, { cause });
  }
}

export function sizeProblem({ size }: File, maxBytes: number): string | undefined {
  if (size === 0) return 'This file is empty. Choose another.';
  return size > maxBytes ? `This file has ${formatBytes(size)}; the limit is ${formatBytes(maxBytes)}.` : undefined;
}
