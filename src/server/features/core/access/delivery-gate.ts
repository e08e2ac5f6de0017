import type { IncomingMessage } from 'node:http';
import { unlimited } from '../../../../contract/plans.js';
import { ApiError } from '../../../http/errors.js';
import { rateLimitError } from '../../../http/rate-limit.js';
import { hour, minute, second } from '../../../platform/clock.js';
import { QueryCache } from '../../../platform/db/index.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import { MiB } from '../../../platform/sizes.js';
import { perServer, type Services } from '../../feature.js';
import { LinkCache, type Validity } from '../link-changes/index.js';
import {
  deliveryMeter,
  deliveryResource,
  limitError,
  type Period,
  type Plan,
  periodOf,
  planOf,
  readUsage,
} from '../plans/index.js';
import { findWorkspace, settingsOf, type WorkspaceRow } from '../workspaces/index.js';

/** The refusal, if there is one. It is a promise only while rules are being read, or the main process is asked. */
export type Verdict = ApiError | undefined | Promise<ApiError | undefined>;

type Refusal = Pick<ApiError, 'status' | 'detail' | 'headers'>;

interface Rules {
  workspace: WorkspaceRow;
  plan: Plan;
  countries: { listed: Set<string>; allow: boolean } | undefined;
  perClient: RateRule;
  period: Period;
}

const throttledRate: RateRule = { name: 'throttled-delivery', limit: 60, window: minute };
const notFound = () => new ApiError(404, 'Asset not found');

async function loadRules(services: Services, workspaceId: string, validity: Validity): Promise<Rules | undefined> {
  const workspace = await findWorkspace(services.db.read, workspaceId);
  if (!workspace) return undefined;
  const plan = planOf(services, workspace);
  const period = periodOf(workspace, services.clock.now());
  const { mode = 'all', countries } = settingsOf(workspace).deliveryPolicy ?? {};
  validity.dependOn(workspaceId);
  // A plan lapses, and an allowance starts anew, at the end of a period and with no write.
  validity.expireAt(period.end);
  return {
    workspace,
    plan,
    countries: mode === 'all' ? undefined : { listed: new Set(countries), allow: mode === 'allow' },
    perClient: { name: 'delivery', limit: plan.deliveriesPerClientMinute, window: minute },
    period,
  };
}

/** The bytes that the database knows of. The key is a workspace's id and the start of its period. */
function readDelivered({ db }: Services, key: string): Promise<number> {
  const [workspace_id = '', start] = key.split(' ');
  return readUsage(db.read, { workspace_id, resource: deliveryResource, period_start: Number(start) });
}

/** Decides whether a workspace's bytes may leave. */
class DeliveryGate {
  readonly #rules: LinkCache<Rules | undefined>;
  readonly #delivered: QueryCache<number>;
  readonly #meter: ReturnType<typeof deliveryMeter>;
  readonly #confined = new WeakMap<IncomingMessage, string>();

  constructor(private readonly services: Services) {
    const bounds = { maxBytes: 8 * MiB, entryBytes: 1000 };
    this.#rules = new LinkCache(services, (id, validity) => loadRules(services, id, validity), bounds);
    this.#delivered = new QueryCache(services.db, (key) => readDelivered(services, key));
    this.#meter = deliveryMeter(services);
    services.processes.on('check limits', async ({ workspaceId, client }: { workspaceId: string; client?: string }) => {
      const refusal = await this.#limits(await this.#rules.get(workspaceId), client);
      return (
        refusal && ({ status: refusal.status, detail: refusal.detail, headers: refusal.headers } satisfies Refusal)
      );
    });
  }

  /** Says that a request came to a workspace's own domain, where no other workspace's files exist. */
  confine(request: IncomingMessage, workspaceId: string): void {
    this.#confined.set(request, workspaceId);
  }

  /** For anyone outside the workspace: the domain, the country, the client's rate, then the quota. */
  checkVisitor(request: IncomingMessage, workspaceId: string): Verdict {
    if ((this.#confined.get(request) ?? workspaceId) !== workspaceId) return notFound();
    const rules = this.#rules.get(workspaceId);
    return rules instanceof Promise
      ? rules.then((read) => this.#visitor(request, read))
      : this.#visitor(request, rules);
  }

  /** The quota alone, for callers with a credential. */
  checkQuota(workspaceId: string): Verdict {
    const rules = this.#rules.get(workspaceId);
    return rules instanceof Promise ? rules.then((read) => this.#limits(read)) : this.#limits(rules);
  }

  #visitor(request: IncomingMessage, rules: Rules | undefined): Verdict {
    if (!rules) return notFound();
    const { clients } = this.services;
    if (rules.countries) {
      const country = clients.countryOf(request);
      if (country === undefined || rules.countries.listed.has(country) !== rules.countries.allow) {
        return new ApiError(451, 'This asset is unavailable in your region');
      }
    }
    return this.#limits(rules, rules.perClient.limit < unlimited ? clients.subjectOf(request) : undefined);
  }

  /** The rate of `client`, if one is given, and the quota. The main process counts both for all workers. */
  #limits(rules: Rules | undefined, client?: string): Verdict {
    if (!rules) return notFound();
    const hasAllowance = rules.plan.deliveryBytesPerMonth < unlimited;
    if (client === undefined && !hasAllowance) return undefined;
    const { processes, limiter } = this.services;
    if (processes.main) {
      if (hasAllowance) this.#meter.noteLimited(rules.workspace.id);
      return processes.main
        .ask<Refusal | undefined>('check limits', { workspaceId: rules.workspace.id, client })
        .then((refusal) => refusal && new ApiError(refusal.status, refusal.detail, refusal.headers));
    }
    const rate = client === undefined ? undefined : limiter.hitLocal(rules.perClient, rules.workspace.id + client);
    if (rate && !rate.allowed) return rateLimitError(rate);
    if (!hasAllowance) return undefined;
    const delivered = this.#delivered.get(`${rules.workspace.id} ${rules.period.start}`);
    return delivered instanceof Promise
      ? delivered.then((read) => this.#allowance(rules, read))
      : this.#allowance(rules, delivered);
  }

  #allowance({ workspace, plan, period }: Rules, delivered: number): ApiError | undefined {
    const usage = delivered + this.#meter.unwritten(workspace.id);
    const limit = plan.deliveryBytesPerMonth;
    if (usage < limit) return undefined;
    const rate =
      plan.deliveryBehavior === 'throttle' ? this.services.limiter.hitLocal(throttledRate, workspace.id) : undefined;
    if (rate?.allowed) return undefined;
    return limitError(this.services, workspace, 429, {
      code: rate ? 'usage_throttled' : 'delivery_quota_exceeded',
      message: `The delivery allowance of this period is used up${rate ? ', so delivery is slowed' : ''}`,
      resource: deliveryResource,
      usage,
      limit,
      resetAt: period.end,
      behavior: plan.deliveryBehavior,
      retryAfter: rate?.resetIn ?? hour / second,
    });
  }
}

export const deliveryGate = perServer((services) => new DeliveryGate(services));

/** A shared cache would hand such a workspace's files to any country, so their answers must be `private`. */
export const restrictsCountries = (workspace: Pick<WorkspaceRow, 'settings'>): boolean =>
  (settingsOf(workspace).deliveryPolicy?.mode ?? 'all') !== 'all';
