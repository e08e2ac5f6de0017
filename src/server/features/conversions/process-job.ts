import { second } from '../../platform/clock.js';
import { ConversionError } from '../../platform/converters/conversion-error.js';
import type { Tx } from '../../platform/db/index.js';
import { DiskFullError } from '../../platform/errors.js';
import { holdsJob, type JobRun } from '../../platform/jobs/index.js';
import { lockWorkspace } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import { spendUnits } from './admission.js';
import { findJob, releasedColumns, updateRunning } from './queries.js';
import { abortControllersOf } from './queue.js';
import { type EngineResult, runEngine } from './run-engine.js';
import type { ConversionRow } from './tables.js';

const startedPercent = 5;

/** Publishes progress once a second, and stops the engine if the job was cancelled elsewhere or has expired. */
function follow({ db }: Services, id: string, stopper: AbortController) {
  let progress = startedPercent;
  async function tick(): Promise<void> {
    const job = await findJob(db.read, id);
    if (job?.status !== 'processing') stopper.abort();
    else if (job.progress < progress) await db.write((tx) => updateRunning(tx, id, { progress }));
  }
  // A database that is away for a moment must not end the work.
  const timer = setInterval(() => tick().catch(() => {}), second);
  const report = (share: number) => {
    progress = Math.max(progress, startedPercent + Math.floor(90 * Math.min(1, share)));
  };
  return { report, end: () => clearInterval(timer) };
}

/** A run that has stalled, and whose job another has taken, must not end that one's work. */
const updateOwn = async (tx: Tx, id: string, run: JobRun, change: Partial<ConversionRow>) =>
  (await holdsJob(tx, run)) ? updateRunning(tx, id, change) : undefined;

async function complete(services: Services, job: ConversionRow, { output, warnings }: EngineResult): Promise<void> {
  const { db, blobs, clock } = services;
  const kept = await db.write(async (tx) => {
    const workspace = job.workspace_id ? (await lockWorkspace(tx, job.workspace_id)).workspace : undefined;
    await blobs.adopt(tx, output);
    const result = {
      output_blob_id: output.id,
      output_bytes: output.size,
      warnings: JSON.stringify(warnings),
      finished_at: clock.now(),
    };
    const done = await updateRunning(tx, job.id, { ...releasedColumns, ...result, status: 'complete', progress: 100 });
    if (done && workspace) await spendUnits(services, tx, workspace, job);
    return done;
  });
  if (!kept) await blobs.discard(output);
}

const failureColumns = ({ clock }: Services, { code, message }: ConversionError): Partial<ConversionRow> => ({
  ...releasedColumns,
  status: 'failed',
  error_code: code,
  error_message: message.replaceAll('\0', ''),
  finished_at: clock.now(),
});

export async function giveUpJob(services: Services, tx: Tx, id: string): Promise<void> {
  const error = new ConversionError('internal_error', 'The server could not run the conversion');
  await updateRunning(tx, id, failureColumns(services, error));
}

export async function processJob(services: Services, id: string, run: JobRun): Promise<void> {
  const { db, clock, log } = services;
  const begun = { status: 'processing', progress: startedPercent, started_at: clock.now() } as const;
  const job = await db.write((tx) => updateOwn(tx, id, run, begun));
  if (!job) return;
  const stopper = new AbortController();
  abortControllersOf(services).set(id, stopper);
  const { report, end } = follow(services, id, stopper);
  const markFailed = async (error: ConversionError) =>
    void (await db.write((tx) => updateOwn(tx, id, run, failureColumns(services, error))));
  try {
    await complete(
      services,
      job,
      await runEngine(services, job, AbortSignal.any([run.signal, stopper.signal]), report),
    );
  } catch (error) {
    if (stopper.signal.aborted) return;
    if (error instanceof ConversionError) {
      log.info({ conversion: id, code: error.code, cause: error.message, engine: error.cause }, 'conversion failed');
      return await markFailed(error);
    }
    if (run.isLastAttempt && error instanceof DiskFullError)
      await markFailed(new ConversionError('internal_error', error.message));
    throw error;
  } finally {
    end();
    if (abortControllersOf(services).get(id) === stopper) abortControllersOf(services).delete(id);
  }
}
