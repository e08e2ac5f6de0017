import type { PlanId } from '../../contract/plans.js';

export const planNames: Record<PlanId, string> = {
  self_hosted: 'Self-hosted (no limits)',
  hobby: 'Hobby',
  personal: 'Personal',
  pro: 'Pro',
  business: 'Business',
  enterprise: 'Enterprise',
};
