import { ApiError } from '../../sdk/index.js';
import { sendBody } from '../../sdk/uploads/send-body.js';
import { formatBytes, messageOf } from '../ui/index.js';

/** The last part of the page's address. */
export const linkToken = location.pathname.split('/')[2] || 'missing';

export async function putFile(url: string, file: File, onProgress: (share: number) => void): Promise<void> {
  const headers = { 'Content-Type': 'application/octet-stream' };
  const onSent = (bytes: number) => onProgress(bytes / file.size);
  await sendBody({ baseUrl: '' }, { method: 'PUT', url, headers, body: file, onSent });
}

export function sizeProblem({ size }: File, maxBytes: number): string | undefined {
  if (size === 0) return 'This file is empty. Choose another.';
  return size > maxBytes ? `This file has ${formatBytes(size)}; the limit is ${formatBytes(maxBytes)}.` : undefined;
}

/** As `messageOf`, without talk of plans and allowances, which are not the sender's business. */
export function explainToSender(error: unknown): string {
  if (!(error instanceof ApiError)) return messageOf(error);
  if (error.code === 'upload_size_limit') {
    return `This file is too large; the limit is ${formatBytes(Number(error.details.limit))}.`;
  }
  if (error.code === 'temporary_intake_storage_limit' || error.status === 507) {
    return 'There is no room for this file at present. Tell the person who sent you the link.';
  }
  return messageOf(error);
}
