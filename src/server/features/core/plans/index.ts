import type { Feature, Services } from '../../feature.js';
import { deliveryMeter } from './delivery-meter.js';
import { plansOf } from './load-plans.js';
import { operationMeter } from './operation-meter.js';

export { apiAccessError, apiAccessProblem, expensiveOperationsOf, requestsOf } from './api-access.js';
export { deliveryCounted, deliveryMeter, deliveryResource } from './delivery-meter.js';
export {
  limitError,
  requireBelowLimit,
  requireStorage,
  requireUploadSize,
  type StorageRefusal,
  uploadLimitOf,
} from './limits.js';
export { plansOf } from './load-plans.js';
export type { Plan } from './plan-table.js';
export { isActive, type Period, periodOf, planOf } from './subscription.js';
export type { Subscription } from './tables.js';
export { addUsage, type CounterKey, readUsage } from './usage-counters.js';

export function plans(services: Services): Feature {
  const meters = [deliveryMeter(services), operationMeter(services)];
  return {
    // Reading the plans now makes a wrong file stop the start.
    start: () => void plansOf(services),
    async flush() {
      await Promise.all(meters.map((meter) => meter.flush()));
    },
  };
}
