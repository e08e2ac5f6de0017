import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { type PlanId, planIds } from '../../../../contract/plans.js';
import { decodeText } from '../../../../contract/text.js';
import { errorMessage, StartupError } from '../../../platform/errors.js';
import { perServer } from '../../feature.js';
import { builtInPlans, type Plan } from './plan-table.js';

const { id: _id, ...sample } = builtInPlans.hobby;
const schemaFor = (value: unknown) =>
  typeof value === 'number'
    ? z.int().min(0)
    : typeof value === 'boolean'
      ? z.boolean()
      : z.enum(['hard_stop', 'throttle']);
const overrides = z.partialRecord(
  z.enum(planIds),
  z.strictObject(
    Object.fromEntries(Object.entries(sample).map(([name, value]) => [name, schemaFor(value).optional()])),
  ),
);

export const isPlanId = (text: string): text is PlanId => (planIds as readonly string[]).includes(text);

/** The built-in plans under the operator's overrides. */
export const plansOf = perServer(({ settings }): Record<PlanId, Plan> => {
  const changes = settings.plansFile ? readOverrides(settings.plansFile) : {};
  return Object.fromEntries(planIds.map((id) => [id, { ...builtInPlans[id], ...changes[id] }])) as Record<PlanId, Plan>;
});

function readOverrides(path: string): z.output<typeof overrides> {
  try {
    return overrides.parse(JSON.parse(decodeText(readFileSync(path))));
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? error.issues.map((issue) => [issue.path.join('.'), issue.message].filter(Boolean).join(': ')).join('; ')
        : errorMessage(error);
    throw new StartupError(`Cannot use HOLDFAST_PLANS_FILE ${path}: ${cause}`);
  }
}
