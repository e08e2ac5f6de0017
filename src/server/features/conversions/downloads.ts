import type { ConversionArchiveRequest, ConversionDownload } from '../../../contract/conversions.js';
import type { WorkspaceCaller } from '../../http/caller.js';
import { fail } from '../../http/errors.js';
import { requireRate } from '../../http/rate-limit.js';
import { minute, second } from '../../platform/clock.js';
import { GiB } from '../../platform/sizes.js';
import type { Services } from '../feature.js';
import { temporaryUrlFor } from '../links/delivery/index.js';
import { bundleUrlFor } from './bundle.js';
import { mimeOf, outputNameOf } from './present.js';
import { getJob, type JobName, ownerIdOf, requireOutput } from './queries.js';

const urlLife = 15 * minute;
const expiresIn = urlLife / second;
const archiveRule = { name: 'conversion-archives', limit: 6, window: minute };

export async function downloadOf(services: Services, name: JobName): Promise<ConversionDownload> {
  const job = await getJob(services, name);
  const filename = outputNameOf(job);
  const link = { blobId: requireOutput(job).id, mime: mimeOf(job.output_format), filename, download: true };
  return { url: temporaryUrlFor(services, link, urlLife), filename, expiresIn };
}

export async function archiveOf(
  services: Services,
  caller: WorkspaceCaller | null,
  address: string,
  { format, items }: ConversionArchiveRequest,
): Promise<ConversionDownload> {
  const subject = caller ? ownerIdOf(caller) : address;
  requireRate(await services.limiter.hit(archiveRule, subject), 'conversion_archive_rate_limit_exceeded');
  const jobs = [];
  for (const { id, token } of items) jobs.push(await getJob(services, { id, token, caller }));
  const bytes = jobs.reduce((sum, job) => sum + requireOutput(job).size, 0);
  if (bytes > GiB) fail(413, `Together the results have ${bytes} bytes; the limit for an archive is ${GiB}`);
  const bundle = { format, ids: jobs.map(({ id }) => id), expiresAt: services.clock.now() + urlLife };
  return { url: bundleUrlFor(services, bundle), filename: `conversions.${format}`, expiresIn };
}
