import type { ConversionCatalog, ConversionLimits } from '../../../contract/conversions.js';
import { MiB } from '../../platform/sizes.js';
import { type Plan, planOf, plansOf, type Subscription } from '../core/plans/index.js';
import type { Services } from '../feature.js';
import { allowsAnonymous, availableGroups } from './availability.js';
import type { FormatGroup } from './groups.js';

const unitBytes = 25 * MiB;

export const anonymousLimits = {
  plan: 'anonymous',
  concurrency: 2,
  maxBytes: 25 * MiB,
  videoMaxBytes: 15 * MiB,
  monthlyUnits: null,
  dailyJobs: 10,
  retentionHours: 1,
  videoMaxDurationSeconds: 120,
  videoMaxWidth: 1920,
  videoMaxHeight: 1080,
  videoConcurrency: 1,
  videoMonthlyUnits: null,
} satisfies ConversionLimits;

const limitsOfPlan = (plan: Plan): ConversionLimits => ({
  plan: plan.id,
  concurrency: plan.conversionsAtOnce,
  maxBytes: plan.conversionMaxBytes,
  videoMaxBytes: plan.videoMaxBytes,
  monthlyUnits: plan.conversionUnitsPerMonth,
  dailyJobs: null,
  retentionHours: plan.conversionRetentionHours,
  videoMaxDurationSeconds: plan.videoMaxSeconds,
  videoMaxWidth: plan.videoMaxWidth,
  videoMaxHeight: plan.videoMaxHeight,
  videoConcurrency: plan.videosAtOnce,
  videoMonthlyUnits: plan.videoUnitsPerMonth,
});

export const limitsOf = (services: Services, workspace: Subscription | undefined): ConversionLimits =>
  workspace ? limitsOfPlan(planOf(services, workspace)) : anonymousLimits;

export const unitsFor = (group: FormatGroup, bytes: number): number => group.weight * Math.ceil(bytes / unitBytes);

export async function readCatalog(services: Services): Promise<ConversionCatalog> {
  const { settings } = services;
  const plans = plansOf(services);
  const entryOf = async (group: FormatGroup) => ({
    ...group,
    engine: group.engine.name,
    anonymous: await allowsAnonymous(settings, group),
  });
  return {
    groups: await Promise.all((await availableGroups(settings)).map(entryOf)),
    retentionHours: anonymousLimits.retentionHours,
    anonymous: anonymousLimits,
    registered: limitsOfPlan(plans[settings.defaultPlan]),
    plans: Object.fromEntries(
      Object.values(plans).map((plan) => [plan.id, { ...limitsOfPlan(plan), priorityQueue: plan.conversionPriority }]),
    ),
  };
}
