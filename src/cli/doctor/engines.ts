import { conversionGroups, unavailableReason } from '../../server/features/conversions/index.js';
import type { Check, Finding } from './check.js';

export const checkEngines: Check = (settings) =>
  Promise.all(
    conversionGroups.map(async (group): Promise<Finding> => {
      const name = `Convert ${group.label.toLowerCase()}`;
      // The sandbox has a line of its own, which says what is wrong with it.
      const reasons = await Promise.all(
        group.outputs.map((output) => unavailableReason(settings, group, output, () => 'needs the sandbox')),
      );
      const missing = group.outputs.filter((_, at) => reasons[at]);
      if (missing.length === 0) return { name, status: 'ok', detail: group.engine.name };
      const remedy = [...new Set(reasons.filter(Boolean))].join('; ');
      if (missing.length === group.outputs.length) return { name, status: 'off', detail: remedy };
      return { name, status: 'warning', detail: `not to ${missing.join(', ')}: ${remedy}` };
    }),
  );
