import { minute } from '../../../platform/clock.js';
import type { Feature, Services } from '../../feature.js';

export { createAuthorize } from './authorize.js';
export { deliveryGate, restrictsCountries } from './delivery-gate.js';

export const access = ({ limiter }: Services): Feature => ({
  chores: [{ name: 'rate-windows.prune', every: 5 * minute, run: () => limiter.prune() }],
});
