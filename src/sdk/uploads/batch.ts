import type { Api } from '../api.js';
import { ApiError, UploadError } from '../errors.js';
import { linkFromUploadUrl } from '../links.js';
import { sleep } from '../retry.js';
import type { Result } from '../routes.js';
import { abandon } from './transfer.js';
import type { Entry, UploadRun } from './upload-run.js';

type Session = Result<'GET /api/upload-batches/{batch_id}'>['files'][number];

export interface Batch {
  id: string;
  files: { entry: Entry; session: Result<'POST /api/upload-batches'>['files'][number] }[];
}

/** A refusal covers the whole batch, so files over the size limit are failed and the rest asked for again. */
export async function openBatch(
  api: Api,
  run: UploadRun,
  bucketId: string,
  entries: Entry[],
): Promise<Batch | undefined> {
  if (entries.length === 0) return undefined;
  const { signal, retry } = run.options;
  const files = entries.map(({ name, folder, contentType, visibility, details, source }) => ({
    filename: name,
    path: folder,
    contentType,
    visibility,
    ...details,
    size: source.size,
  }));
  try {
    const batch = await api.request('POST /api/upload-batches', { body: { bucketId, files }, signal, retry });
    return { id: batch.id, files: batch.files.map((session, index) => ({ session, entry: entries[index] as Entry })) };
  } catch (error) {
    const limit = error instanceof ApiError && error.code === 'upload_size_limit' ? Number(error.details.limit) : 0;
    const tooLarge = entries.filter((entry) => entry.source.size > limit);
    if (limit === 0 || tooLarge.length === 0) throw error;
    run.fail(tooLarge, error);
    return openBatch(
      api,
      run,
      bucketId,
      entries.filter((entry) => run.isOpen(entry)),
    );
  }
}

export async function withdrawEnded(api: Api, run: UploadRun, batch: Batch): Promise<void> {
  const { signal, retry } = run.options;
  for (const { entry, session } of batch.files) {
    if (run.isOpen(entry) || (await abandon(api.options, session))) continue;
    await api.request('DELETE /api/upload-sessions/{session_id}', {
      params: { session_id: session.id },
      signal,
      retry,
    });
  }
}

export async function completeBatch(api: Api, run: UploadRun, { id }: Batch): Promise<void> {
  const { signal, retry } = run.options;
  await api.request('POST /api/upload-batches/{batch_id}/complete', {
    params: { batch_id: id },
    headers: { 'Idempotency-Key': id },
    signal,
    retry,
  });
}

function record(run: UploadRun, { entry, session: { uploadUrl } }: Batch['files'][number], session: Session): void {
  const { status, error, objectAssetId: assetId, revisionNumber: version } = session;
  if (status === 'ready' && assetId !== null && version !== null) {
    const key = session.path + session.filename;
    const url = linkFromUploadUrl(uploadUrl, assetId);
    run.end(entry.index, { status, assetId, version, key, size: session.expectedSize, url });
  } else if (status !== 'committing' && (status !== 'scanning' || error)) {
    run.fail([entry], new UploadError(error?.code ?? status, error?.message ?? `The upload is ${status}`));
  }
}

/**
 * Gives a function that waits until a batch's files are final. Batches are read one after another and
 * share one growing pause, so that the smallest plan's burst limit is not met however many there are.
 */
export function createWatcher(api: Api, run: UploadRun): (batch: Batch) => Promise<void> {
  const { signal, retry } = run.options;
  let pause = 50;
  let queue = Promise.resolve();
  async function watch({ id, files }: Batch): Promise<void> {
    for (;;) {
      const batch = await api.request('GET /api/upload-batches/{batch_id}', {
        params: { batch_id: id },
        signal,
        retry,
      });
      for (const [index, file] of files.entries()) {
        if (run.isOpen(file.entry)) record(run, file, batch.files[index] as Session);
      }
      if (!files.some(({ entry }) => run.isOpen(entry))) return;
      await sleep(pause, signal);
      pause = Math.min(1000, pause * 2.5);
    }
  }
  return (batch) => {
    const watched = queue.then(() => watch(batch));
    queue = watched.catch(() => {});
    return watched;
  };
}
