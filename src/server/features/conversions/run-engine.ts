import { open, statfs } from 'node:fs/promises';
import { convertedName } from '../../../contract/conversion-formats.js';
import type { ConversionWarning } from '../../../contract/conversions.js';
import type { StagedBlob } from '../../platform/blobs/index.js';
import { second } from '../../platform/clock.js';
import { ConversionError } from '../../platform/converters/conversion-error.js';
import type { Task } from '../../platform/converters/engines/engine.js';
import { type JobFolder, LimitExceeded, type Limits, withJobFolder } from '../../platform/sandbox/index.js';
import { GiB, MiB } from '../../platform/sizes.js';
import { getWorkspace } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import { stageUpload } from '../library/files/index.js';
import { unavailableReason } from './availability.js';
import { groups } from './groups.js';
import { limitsOf } from './limits.js';
import type { ConversionRow } from './tables.js';

async function processLimits({ settings }: Services, job: ConversionRow, folder: JobFolder): Promise<Limits> {
  const { bavail, bsize } = await statfs(folder.path);
  const allowed = job.tier === 'anonymous' ? 512 * MiB : Math.max(2 * GiB, 4 * job.source_bytes);
  return {
    milliseconds: settings.conversionTimeoutSeconds * second,
    memoryBytes: settings.conversionMemoryMb * MiB,
    // The result is copied into the store, and others need the disk too.
    outputBytes: Math.min(allowed, Math.floor((bavail * bsize) / 3)),
  };
}

function explain({ limit }: LimitExceeded, limits: Limits): ConversionError {
  const messages = {
    time: 'The conversion did not end within its time limit',
    memory: `The conversion needs more than ${limits.memoryBytes / MiB} MiB of memory`,
    output: `The result would be larger than ${Math.round(limits.outputBytes / MiB)} MiB`,
  };
  return new ConversionError(`${limit}_limit`, messages[limit]);
}

async function fetchSource({ db, blobs }: Services, job: ConversionRow, path: string, signal: AbortSignal) {
  const blob = await blobs.find(db.read, job.source_blob_id ?? '');
  if (!blob) throw new Error('The source is gone');
  await blobs.requireRoom(blob.size);
  const file = await open(path, 'wx');
  await blobs.sendChecked(blob, (chunk) => file.writeFile(chunk, { signal })).finally(() => file.close());
}

export interface EngineResult {
  output: StagedBlob;
  warnings: ConversionWarning[];
}

/** Converts a job's source in a folder of its own, and stages the result. */
export async function runEngine(
  services: Services,
  job: ConversionRow,
  signal: AbortSignal,
  report: Task['report'],
): Promise<EngineResult> {
  const { settings, db } = services;
  const group = groups.find(({ id }) => id === job.category);
  const obstacle = group ? await unavailableReason(settings, group, job.output_format) : 'upgrade it';
  if (!group || obstacle) throw new ConversionError('engine_unavailable', `The server's operator must ${obstacle}`);
  const allowance = limitsOf(services, job.workspace_id ? await getWorkspace(db.read, job.workspace_id) : undefined);

  return withJobFolder(settings.dataDir, async (folder) => {
    const input = `input.${job.input_format}`;
    const output = `output.${job.output_format}`;
    await fetchSource(services, job, folder.file(input), signal);
    const limits = await processLimits(services, job, folder);
    const warnings: ConversionWarning[] = [];
    const task: Task = {
      ...{ input, inputFormat: job.input_format, output, outputFormat: job.output_format },
      options: JSON.parse(job.options),
      title: convertedName(job.source_name, '').slice(0, -1),
      run: { folder, limits, signal },
      maxVideo: {
        seconds: allowance.videoMaxDurationSeconds,
        width: allowance.videoMaxWidth,
        height: allowance.videoMaxHeight,
      },
      report,
      warn(code, message) {
        if (!warnings.some((warning) => warning.message === message)) warnings.push({ code, message });
      },
    };
    await group.engine.convert(task).catch((error) => {
      throw error instanceof LimitExceeded ? explain(error, limits) : error;
    });
    const result = await folder.openOutput(output);
    try {
      const size = (await result?.stat())?.size;
      if (!result || !size) throw new ConversionError('unsupported_content', 'The file holds nothing to convert');
      const bytes = result.createReadStream({ highWaterMark: MiB, autoClose: false });
      return { output: await stageUpload(services, job.workspace_id, bytes, { size }), warnings };
    } finally {
      await result?.close();
    }
  });
}
