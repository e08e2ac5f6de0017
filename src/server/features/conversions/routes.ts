import { conversionOperations as operations } from '../../../contract/conversions.js';
import type { WorkspaceCaller } from '../../http/caller.js';
import { type Route, route } from '../../http/route.js';
import type { Services } from '../feature.js';
import { cancelJob, receiveSource, startJob } from './advance-job.js';
import { createJob } from './create-job.js';
import { archiveOf, downloadOf } from './downloads.js';
import { readCatalog } from './limits.js';
import { listSources } from './list-sources.js';
import { toConversion } from './present.js';
import { getJob, listRecent } from './queries.js';
import { saveJob } from './save-job.js';

interface JobRequest<Caller> {
  caller: Caller;
  params: { job_id: string };
  header(name: string): string | undefined;
}

const named = <Caller extends WorkspaceCaller | null>({ caller, params, header }: JobRequest<Caller>) => ({
  id: params.job_id,
  caller,
  token: header('x-conversion-token'),
});

export const conversionRoutes = (services: Services): Route[] => [
  route(operations.getConversionCatalog, () => readCatalog(services)),
  route(operations.createConversion, ({ caller, request, body }) =>
    createJob(services, caller, services.clients.subjectOf(request), body),
  ),
  route(operations.uploadConversionSource, async (input) => {
    const length = input.header('content-length');
    return toConversion(await receiveSource(services, named(input), input.body, length ? Number(length) : undefined));
  }),
  route(operations.startConversion, async (input) => toConversion(await startJob(services, named(input)))),
  route(operations.getConversion, async (input) => toConversion(await getJob(services, named(input)))),
  route(operations.getConversionDownload, (input) => downloadOf(services, named(input))),
  route(operations.archiveConversions, ({ caller, request, body }) =>
    archiveOf(services, caller, services.clients.subjectOf(request), body),
  ),
  route(operations.saveConversion, async (input) => toConversion(await saveJob(services, named(input), input.body))),
  route(operations.cancelConversion, async (input) => {
    await cancelJob(services, named(input));
    return { cancelled: true };
  }),
  route(operations.listRecentConversions, async ({ caller, query }) => ({
    items: (await listRecent(services, caller, query.limit)).map(toConversion),
  })),
  route(operations.listConversionSources, ({ caller, query }) => listSources(services, caller.workspaceId, query)),
];
