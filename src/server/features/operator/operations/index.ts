import { jobOperations as operations } from '../../../../contract/jobs.js';
import { fail } from '../../../http/errors.js';
import { requestIdOf } from '../../../http/request-id.js';
import { type Mount, route } from '../../../http/route.js';
import { equalInConstantTime } from '../../../platform/crypto/tokens.js';
import { authenticateSession } from '../../core/accounts/index.js';
import type { Feature, Services } from '../../feature.js';
import { listJobs, pruneJobs, retryJob } from './jobs.js';
import { Metrics } from './metrics.js';

/** For the operator's session, or for the token that they gave Prometheus, which cannot sign in. */
function serveMetrics(services: Services, metrics: Metrics): Mount {
  const { metricsToken } = services.settings;
  return {
    origin: 'base',
    prefix: '/metrics',
    everyRole: true,
    async handle(request, response) {
      const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? fail(401, 'Unauthorized');
      const isScraper = metricsToken !== undefined && equalInConstantTime(token, metricsToken);
      if (!isScraper && !(await authenticateSession(services, token)).isOperator)
        fail(403, 'Only the operator may do this');
      const { type, text } = await metrics.scrape();
      response
        .writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store', 'X-Request-Id': requestIdOf(request) })
        .end(text);
    },
  };
}

export function jobsAndMetrics(services: Services): Feature {
  const metrics = new Metrics(services);
  return {
    routes: [
      route(operations.listJobs, async ({ caller, query }) => ({
        items: await listJobs(services.db.read, caller.workspaceId, query),
      })),
      route(operations.retryJob, ({ caller, params }) => retryJob(services, caller, params.job_id)),
    ],
    mounts: [serveMetrics(services, metrics)],
    flush: () => metrics.deliveries.handOver(),
    chores: [pruneJobs(services)],
  };
}
