import type { Api } from '../api.js';
import { ApiError, NetworkError } from '../errors.js';
import { type Batch, completeBatch, createWatcher, openBatch, withdrawEnded } from './batch.js';
import { inParallel } from './pool.js';
import { abandon, transferBytes } from './transfer.js';
import type { FileToUpload, UploadManyOptions, UploadOutcome } from './types.js';
import { type Entry, UploadRun } from './upload-run.js';

const filesInBatch = 100;

/** Two writes for every hundred files. One file's failure is its own outcome and does not stop the others. */
export async function uploadMany(
  api: Api,
  bucketId: string,
  files: FileToUpload[],
  options: UploadManyOptions = {},
): Promise<UploadOutcome[]> {
  const { concurrency = 6, signal } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1) throw new TypeError('concurrency must be 1 or more');
  const run = new UploadRun(options);
  const uncompleted = new Set<Batch>();
  try {
    // All at once, since a stream must be listened to from the start.
    const added = await Promise.allSettled(files.map((file, index) => run.add(index, file)));
    for (const result of added) if (result.status === 'rejected') throw result.reason;
    await sendAll(api, run, bucketId, concurrency, uncompleted);
    signal?.throwIfAborted();
    return run.outcomes;
  } finally {
    const sessions = [...uncompleted].flatMap((batch) => batch.files.map((file) => file.session));
    await inParallel(sessions, concurrency, async (session) => void (await abandon(api.options, session)));
    await Promise.all(run.entries.map((entry) => entry.source.close?.()));
  }
}

async function sendAll(
  api: Api,
  run: UploadRun,
  bucketId: string,
  workers: number,
  uncompleted: Set<Batch>,
): Promise<void> {
  const { retry } = run.options;
  const watch = createWatcher(api, run);
  const endings: Promise<void>[] = [];
  /** Once the server is out of reach, the files that wait fail at once instead of each after its own retries. */
  let outage: NetworkError | undefined;

  async function send({ entry, session }: Batch['files'][number]): Promise<void> {
    try {
      if (outage) throw outage;
      const onSent = (bytes: number) => run.progress(entry, bytes);
      await transferBytes(api.options, { source: entry.source, to: session, signal: entry.signal, retry, onSent });
    } catch (error) {
      run.fail([entry], error);
      if (error instanceof NetworkError && !outage && !(await isReachable(api, session.tusUrl))) outage = error;
    }
  }

  async function finish(batch: Batch): Promise<void> {
    const entries = batch.files.map((file) => file.entry);
    for (const entry of entries) entry.isCommitting = true;
    try {
      if (outage) throw outage;
      // Completion takes whatever bytes have arrived, also those of a file that has been given up.
      await withdrawEnded(api, run, batch);
      const anySent = entries.some((entry) => run.isOpen(entry));
      if (anySent) await completeBatch(api, run, batch);
      uncompleted.delete(batch);
      if (anySent) await watch(batch);
    } catch (error) {
      run.fail(entries, error);
    }
  }

  // A batch is opened only when a worker is free for it, so that its URLs are fresh.
  async function* tasks(): AsyncIterable<() => Promise<void>> {
    const waiting: Entry[] = run.entries.filter(Boolean);
    while (waiting.length > 0) {
      const entries = waiting.splice(0, filesInBatch).filter((entry) => run.isOpen(entry));
      const batch = await openBatch(api, run, bucketId, entries).catch((error) => {
        // Smaller files may still fit into the storage; any other refusal would only be repeated.
        const mayPass = error instanceof ApiError && error.status === 413;
        run.fail(mayPass ? entries : [...entries, ...waiting.splice(0)], error);
      });
      if (!batch) continue;
      uncompleted.add(batch);
      let unsent = batch.files.length;
      for (const file of batch.files) {
        yield async () => {
          await send(file);
          if (--unsent > 0) return;
          const ending = finish(batch);
          ending.catch(() => {}); // It is awaited below.
          endings.push(ending);
        };
      }
    }
  }

  try {
    await inParallel(tasks(), workers, (task) => task());
  } finally {
    await Promise.allSettled(endings);
  }
  await Promise.all(endings);
}

/** A browser reports a file that it cannot read as a network error too, which must fail that file alone. */
const isReachable = ({ options }: Api, url: string): Promise<boolean> =>
  (options.fetch ?? fetch)(url, { method: 'OPTIONS', signal: AbortSignal.timeout(5000) }).then(
    () => true,
    () => false,
  );
