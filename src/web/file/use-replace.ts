import { useState } from 'react';
import type { FileStat } from '../../contract/files.js';
import { ApiError } from '../../sdk/index.js';
import { client, clientForLongWork, refresh } from '../app/index.js';
import { cacheNoteFor } from '../file-actions/cache-note.js';
import { fileItem, subjectsOf } from '../file-actions/entries.js';
import { isSameKind } from '../intake/type-rules.js';
import { confirm, toast, toastError } from '../ui/index.js';
import { serveRevision } from './revisions/revision-actions.js';

const warnOfLeaving = (event: Event) => event.preventDefault();

/** Puts new bytes behind a file's link, unless someone else has just done so. */
export function useReplace(stat: FileStat) {
  const [running, setRunning] = useState<{ name: string; fraction: number; cancel(): void }>();
  const item = fileItem(stat.bucketId, stat);
  const { assetId, name } = item;

  async function send(file: File, filename: string) {
    const canceller = new AbortController();
    const report = (fraction: number) => setRunning({ name: file.name, fraction, cancel: () => canceller.abort() });
    report(0);
    addEventListener('beforeunload', warnOfLeaving);
    try {
      const { current: before } = await client.request('GET /api/assets/{asset_id}/history', {
        params: { asset_id: assetId },
        query: { limit: 1 },
      });
      const { version } = await clientForLongWork().replace(assetId, file, {
        filename,
        ifMatch: stat.etag,
        signal: canceller.signal,
        onProgress: ({ sentBytes, totalBytes }) => report(sentBytes / totalBytes),
      });
      toast(`Replaced. The same link now serves revision ${version}. ${await cacheNoteFor([item])}`.trim(), {
        subjects: subjectsOf('revision', [item]),
        action: { label: 'Undo', run: () => serveRevision(item, before.versionNumber) },
      });
    } catch (error) {
      const overtaken = error instanceof ApiError && error.status === 412;
      if (overtaken)
        toast('Someone else has just replaced this file. Look at their revision, then try again.', { tone: 'danger' });
      else if (!canceller.signal.aborted) toastError(error);
    }
    removeEventListener('beforeunload', warnOfLeaving);
    setRunning(undefined);
    await refresh();
  }

  function start([file, ...others]: File[]) {
    if (!file || others.length > 0) return toast('Drop one file to replace this one.', { tone: 'danger' });
    if (isSameKind(file.name, name)) return void send(file, name);
    confirm({
      title: 'Replace with another kind of file?',
      description: `The link of “${name}” will serve “${file.name}”. Pages that embed it may break. You can roll back at any time.`,
      confirmLabel: 'Replace',
      onConfirm: () => void send(file, file.name),
    });
  }

  return { start, running };
}
