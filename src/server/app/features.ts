import { notifications } from '../features/alerts/notifications/index.js';
import { webhooks } from '../features/alerts/webhooks/index.js';
import { conversions } from '../features/conversions/index.js';
import { access } from '../features/core/access/index.js';
import { accounts } from '../features/core/accounts/index.js';
import { apiKeys } from '../features/core/api-keys/index.js';
import { encryption } from '../features/core/encryption/index.js';
import { events } from '../features/core/events/index.js';
import { linkChanges } from '../features/core/link-changes/index.js';
import { plans } from '../features/core/plans/index.js';
import { sso } from '../features/core/sso/index.js';
import { web } from '../features/core/web/index.js';
import { workspaces } from '../features/core/workspaces/index.js';
import type { Feature, Services } from '../features/feature.js';
import { importer } from '../features/imports/importer/index.js';
import { siteImports } from '../features/imports/site-imports/index.js';
import { candidates } from '../features/intake/candidates/index.js';
import { inbox } from '../features/intake/inbox/index.js';
import { replacementRequests } from '../features/intake/replacement-requests/index.js';
import { requestForms } from '../features/intake/request-forms/index.js';
import { widgets } from '../features/intake/widgets/index.js';
import { buckets } from '../features/library/buckets/index.js';
import { bulkMigrations } from '../features/library/bulk-migrations/index.js';
import { details } from '../features/library/details/index.js';
import { files } from '../features/library/files/index.js';
import { scanning } from '../features/library/scanning/index.js';
import { schedules } from '../features/library/schedules/index.js';
import { scrub } from '../features/library/scrub/index.js';
import { search } from '../features/library/search/index.js';
import { tus } from '../features/library/tus/index.js';
import { uploads } from '../features/library/uploads/index.js';
import { analytics } from '../features/links/analytics/index.js';
import { cdn } from '../features/links/cdn/index.js';
import { delivery } from '../features/links/delivery/index.js';
import { domains } from '../features/links/domains/index.js';
import { renditions } from '../features/links/renditions/index.js';
import { signedLinks } from '../features/links/signed-links/index.js';
import { video } from '../features/links/video/index.js';
import { admin } from '../features/operator/admin/index.js';
import { backups } from '../features/operator/backups/index.js';
import { jobsAndMetrics } from '../features/operator/operations/index.js';
import { proxyProbe } from '../features/operator/proxy-probe/index.js';
import { reference } from '../features/operator/reference/index.js';
import { usage } from '../features/operator/usage/index.js';
import { s3 } from '../features/s3/index.js';
import { archives } from '../features/sharing/archives/index.js';
import { collections } from '../features/sharing/collections/index.js';
import { shares } from '../features/sharing/shares/index.js';

/** Every feature, by area. Listeners run and features start in this order; they stop in the opposite one. */
export const featureList: ((services: Services) => Feature)[] = [
  // core
  events,
  linkChanges,
  plans,
  workspaces,
  apiKeys,
  accounts,
  access,
  sso,
  encryption,
  web,
  // alerts
  webhooks,
  notifications,
  // library
  buckets,
  details,
  files,
  uploads,
  tus,
  bulkMigrations,
  scanning,
  search,
  schedules,
  scrub,
  // links
  signedLinks,
  cdn,
  renditions,
  video,
  delivery,
  domains,
  analytics,
  // s3
  s3,
  // conversions
  conversions,
  // imports
  importer,
  siteImports,
  // intake
  candidates,
  replacementRequests,
  requestForms,
  widgets,
  inbox,
  // sharing
  archives,
  collections,
  shares,
  // operator
  admin,
  backups,
  jobsAndMetrics,
  usage,
  proxyProbe,
  reference,
];
