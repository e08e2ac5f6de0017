import { setTimeout as sleep } from 'node:timers/promises';
import { isImportOpen } from '../../../../contract/import-terms.js';
import { ApiError } from '../../../http/errors.js';
import { hour, second } from '../../../platform/clock.js';
import { lockRows, type Tx } from '../../../platform/db/index.js';
import { DiskFullError } from '../../../platform/errors.js';
import { Job, type JobRun, PostponedJobError } from '../../../platform/jobs/index.js';
import { OutboundError } from '../../../platform/outbound/index.js';
import { findWorkspace, lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucket } from '../../library/buckets/index.js';
import { BusyError, isOutage, isTransient, reasonOf, SourceError, whileTrue } from '../fetching/index.js';
import { FileImport, type ImportContext } from './import-file.js';
import { storePage } from './list-source.js';
import { endImport, findImport, updateImport } from './queries.js';
import { openSource } from './sources/index.js';
import type { ImportFileRow, ImportRow } from './tables.js';

/** One at a time for a workspace, which is the job's lane. */
export const importJob = new Job<{ importId: string }>('imports.run', { concurrency: 4, sharesLanes: true });

const serverFault = 'The import met a fault on the server';
const quickPauses = [100, 500];
/** Waits of 2, 4, 8… seconds, which come to about four minutes. */
const maxStalls = 7;
const longestWait = 2 * hour;
const filesPerRead = 200;

/** Changes an import unless it has ended. One whose workspace is deleted ends here. */
async function changeOpen(
  services: Services,
  tx: Tx,
  id: string,
  change: (run: ImportRow) => Promise<ImportRow>,
): Promise<ImportRow | undefined> {
  const workspaceId = (await findImport(tx, id))?.workspace_id;
  const workspace = workspaceId === undefined ? undefined : await findWorkspace(tx, workspaceId);
  if (workspace) await lockWorkspace(tx, workspace.id);
  const run = await lockRows(tx, tx.selectFrom('imports').selectAll().where('id', '=', id)).executeTakeFirst();
  if (!run || !isImportOpen(run)) return undefined;
  if (workspace && (await findBucket(tx, run.bucket_id))) return change(run);
  return endImport(services, tx, run, 'failed', 'The bucket has been deleted');
}

export async function giveUpImport(services: Services, tx: Tx, id: string): Promise<void> {
  await changeOpen(services, tx, id, (run) => endImport(services, tx, run, 'failed', serverFault));
}

const isOfSource = (error: unknown): boolean => error instanceof SourceError || error instanceof OutboundError;

/** One stretch of work on an import: until it ends, or until the source makes it wait. */
class ImportPass {
  #hasProgressed = false;
  /** What the source said that stops further requests for now. */
  #stall: unknown;
  /** A fault of this server's, which makes the job run again once the other files have had their turn. */
  #fault: unknown;

  constructor(
    private readonly context: ImportContext,
    private readonly job: JobRun,
  ) {}

  async run(): Promise<void> {
    // Files that are listed need not wait for a listing that is held up.
    const listingError = await this.#list().catch((error) => (isOfSource(error) ? error : Promise.reject(error)));
    if (listingError && !this.#isWorthWaiting(listingError)) return this.#end(reasonOf(listingError));
    await this.#importFiles();
    if (this.#fault) throw this.#fault;
    const stall = this.#stall ?? listingError;
    if (!stall) return this.#end();
    return this.#mayWait ? this.#wait(stall) : this.#end(reasonOf(stall));
  }

  get #mayWait(): boolean {
    return this.#hasProgressed || this.context.run.stalls < maxStalls;
  }

  /** A source that has never answered is more likely mistyped than down. */
  #isWorthWaiting(error: unknown): boolean {
    const { source, run } = this.context;
    const hasAnswered = this.#hasProgressed || run.total > 0;
    return error instanceof BusyError || (source.isOneServer && hasAnswered && isOutage(error));
  }

  async #withQuickRetries<Result>(work: () => Promise<Result>): Promise<Result> {
    for (const pause of quickPauses) {
      try {
        return await work();
      } catch (error) {
        if (!isTransient(error)) throw error;
        await sleep(pause * (1 + Math.random()), undefined, { signal: this.context.signal });
      }
    }
    return work();
  }

  async #list(): Promise<void> {
    const { source, run, signal } = this.context;
    const { list } = source;
    for (let cursor = run.list_cursor; list && cursor !== null; ) {
      const from = cursor;
      cursor = await storePage(this.context, from, await this.#withQuickRetries(() => list(from, signal)));
      this.#hasProgressed = true;
    }
  }

  async *#pendingFiles(): AsyncGenerator<ImportFileRow> {
    const { services, run } = this.context;
    const pending = services.db.read
      .selectFrom('import_files')
      .selectAll()
      .where('import_id', '=', run.id)
      .where('status', '=', 'pending')
      .orderBy('position')
      .limit(filesPerRead);
    for (let after: number | undefined = -1; after !== undefined; ) {
      const rows: ImportFileRow[] = await pending.where('position', '>', after).execute();
      yield* rows;
      after = rows.at(-1)?.position;
    }
  }

  async #importFiles(): Promise<void> {
    const { source, run, signal } = this.context;
    const files = this.#pendingFiles();
    const work = async () => {
      // The next file is fetched while the last one waits for its commit, so more of them share each flush.
      let last: Promise<void> | undefined;
      try {
        for await (const row of files) {
          if (this.#stall || signal.aborted) return;
          const file = new FileImport(this.context, row);
          const before = last;
          last = this.#importFile(file);
          await Promise.allSettled([Promise.race([file.fetched, last]), before]);
          await before;
        }
      } finally {
        await last;
      }
    };
    // A source that has asked for less gets half as much each time.
    const workers = Array.from({ length: Math.max(1, source.filesAtOnce >> run.stalls) }, work);
    for (const outcome of await Promise.allSettled(workers)) if (outcome.status === 'rejected') throw outcome.reason;
    signal.throwIfAborted();
  }

  async #importFile(file: FileImport): Promise<void> {
    const { services, source, run, signal } = this.context;
    try {
      await this.#withQuickRetries(() => file.run());
      this.#hasProgressed = true;
    } catch (error) {
      signal.throwIfAborted();
      if (this.#isWorthWaiting(error) && (this.#mayWait || source.isOneServer)) this.#stall ??= error;
      else if (isOfSource(error)) await file.end({ status: 'failed', reason: reasonOf(error) });
      else if (error instanceof ApiError || error instanceof DiskFullError)
        await file.end({ status: 'failed', reason: error.message });
      else if (this.job.isLastAttempt) {
        services.log.error({ importId: run.id, err: error }, 'cannot import a file');
        await file.end({ status: 'failed', reason: serverFault });
      } else this.#fault ??= error;
    }
  }

  #change(change: (tx: Tx, run: ImportRow) => Promise<ImportRow>) {
    const { services, run } = this.context;
    // A retry that follows a cancellation at once has made it `queued`, and has a job of its own.
    return services.db.write((tx) =>
      changeOpen(services, tx, run.id, async (current) =>
        current.status === 'running' ? change(tx, current) : current,
      ),
    );
  }

  async #wait(stall: unknown): Promise<never> {
    const { services, run } = this.context;
    const stalls = this.#hasProgressed ? 1 : run.stalls + 1;
    const asked = stall instanceof BusyError ? stall.wait : undefined;
    const wait = Math.ceil(Math.min(asked ?? 2 ** stalls * second, longestWait));
    const waiting = { stalls, waiting_until: services.clock.now() + wait, error: reasonOf(stall), bytes_under_way: 0 };
    await this.#change((tx, current) => updateImport(tx, current, waiting));
    throw new PostponedJobError(wait);
  }

  async #end(error?: string): Promise<void> {
    const { services } = this.context;
    await this.#change((tx, run) => {
      if (error) return endImport(services, tx, run, 'failed', error);
      if (run.failed === 0) return endImport(services, tx, run, 'complete');
      if (run.failed < run.total) return endImport(services, tx, run, 'partial');
      return endImport(services, tx, run, 'failed', 'No file could be imported');
    });
  }
}

/** Says whether the import goes on, and notes how far its large files have come. */
function watch({ db }: Services, id: string, underWay: Map<number, number>): () => Promise<boolean> {
  return async () => {
    const run = await findImport(db.read, id);
    if (run?.status !== 'running') return false;
    const bytes_under_way = [...underWay.values()].reduce((sum, bytes) => sum + bytes, 0);
    if (bytes_under_way !== run.bytes_under_way) {
      await db.write((tx) =>
        tx
          .updateTable('imports')
          .set({ bytes_under_way })
          .where('id', '=', id)
          .where('status', '=', 'running')
          .execute(),
      );
    }
    return (await findBucket(db.read, run.bucket_id)) !== undefined;
  };
}

/** Each page and each file is recorded as it ends, so after a crash the work goes on with what is left. */
export async function runImport(services: Services, id: string, job: JobRun): Promise<void> {
  const { db } = services;
  const started = { status: 'running', waiting_until: null, error: null } as const;
  const run = await db.write((tx) => changeOpen(services, tx, id, (row) => updateImport(tx, row, started)));
  if (run?.status !== 'running') return;
  const by = { workspaceId: run.workspace_id, userId: run.user_id, keyId: run.key_id };
  const underWay = new Map<number, number>();
  await whileTrue(watch(services, id, underWay), job.signal, (signal) =>
    new ImportPass({ services, run, by, source: openSource(services, run), signal, underWay }, job).run(),
  );
  // If the pass stopped because the bucket is gone, this ends the import.
  await db.write((tx) => changeOpen(services, tx, id, async (row) => row));
}
