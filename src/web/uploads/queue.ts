import type { Client, UploadOutcome } from '../../sdk/index.js';
import { clientForLongWork, refresh } from '../app/index.js';
import { token, workspaceId } from '../app/session.js';
import { createStore, messageOf, toastError } from '../ui/index.js';
import type { LocalFile, UploadSelection } from './gather.js';

export interface Upload extends LocalFile {
  id: number;
  client: Client;
  workspaceId: string;
  bucketId: string;
  state: 'active' | 'ready' | 'failed' | 'skipped' | 'cancelled';
  sentBytes: number;
  canceller: AbortController;
  problem?: string;
  result?: { assetId: string; version: number };
}

export const uploads = createStore<Upload[]>([]);
let lastId = 0;

/** Calls `work` at most once in each interval, at its end. */
function throttled(work: () => unknown, interval: number): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      work();
    }, interval);
  };
}

// Uploads are changed in place and announced in bulk: thousands of them report progress many times a second.
const announce = () => uploads.set([...uploads.get()]);
const announceSoon = throttled(announce, 100);
const refreshSoon = throttled(refresh, 700);

const isActive = (upload: Upload) => upload.state === 'active';

/** The last byte has gone, so the server may already be making a file of it. */
export const isSent = (upload: Upload): boolean => upload.sentBytes >= upload.file.size;

function record(upload: Upload, outcome: UploadOutcome): void {
  if (outcome.status === 'ready') {
    Object.assign(upload, { state: 'ready', result: outcome });
    refreshSoon();
  } else if (isActive(upload)) Object.assign(upload, { state: outcome.status, problem: messageOf(outcome.error) });
  announceSoon();
}

/** All of them go to one bucket. */
async function send(group: Upload[]): Promise<void> {
  const [first] = group;
  if (!first) return;
  const files = group.map(({ file, path, canceller }) => ({ source: file, path, signal: canceller.signal }));
  try {
    await first.client.uploadMany(first.bucketId, files, {
      // Browsers open six connections to a host; two are left for thumbnails.
      concurrency: 4,
      onFileProgress(index, { sentBytes }) {
        (group[index] as Upload).sentBytes = sentBytes;
        announceSoon();
      },
      onFileDone: (index, outcome) => record(group[index] as Upload, outcome),
    });
  } catch (error) {
    for (const upload of group.filter(isActive)) Object.assign(upload, { state: 'failed', problem: messageOf(error) });
  }
  announce();
  await refresh();
}

const fresh = () => ({
  id: ++lastId,
  state: 'active' as const,
  sentBytes: 0,
  canceller: new AbortController(),
  problem: undefined,
});

export function startUploads(bucketId: string, folder: string, { files, emptyFolders = [] }: UploadSelection): void {
  const shared = { client: clientForLongWork(), workspaceId: workspaceId.get(), bucketId };
  const group = files.map(({ file, path }) => ({ ...shared, ...fresh(), file, path: folder + path }));
  const earlier = uploads.get();
  uploads.set([...group, ...(earlier.some(isActive) ? earlier : earlier.filter(({ state }) => state === 'failed'))]);
  send(group)
    .then(async () => {
      for (const path of emptyFolders) {
        await shared.client.request('POST /api/assets/{bucket_id}/folders', {
          params: { bucket_id: bucketId },
          query: { path: folder + path },
        });
        refreshSoon();
      }
    })
    .catch(toastError);
}

export function cancelUploads(chosen: Upload[]): void {
  for (const upload of chosen.filter(isActive)) {
    upload.state = 'cancelled';
    upload.canceller.abort();
  }
  announce();
}

export function retryUploads(chosen: Upload[]): void {
  // New objects, which late news of the earlier try cannot touch.
  const again = new Map(chosen.map((upload) => [upload, { ...upload, ...fresh() }]));
  uploads.set(uploads.get().map((upload) => again.get(upload) ?? upload));
  for (const group of Map.groupBy(again.values(), (upload) => upload.bucketId).values()) void send(group);
}

addEventListener('beforeunload', (event) => {
  if (uploads.get().some(isActive)) event.preventDefault();
});

token.subscribe(() => {
  cancelUploads(uploads.get());
  uploads.set([]);
});
