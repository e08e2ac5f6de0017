import type { ReactNode } from 'react';
import type { WebhookLosses } from '../../../contract/webhooks.js';
import { useApi } from '../../app/index.js';
import { formatDate, Notice, plural } from '../../ui/index.js';

export const useWebhookLosses = () => useApi('GET /api/operations/webhook-losses', {}, { refetchInterval: 60_000 });

export const countFailed = ({ failed }: WebhookLosses): number => failed.reduce((sum, { count }) => sum + count, 0);

/** `action` leads to the deliveries that failed. */
export function LossNotices({ losses, action }: { losses: WebhookLosses; action?: ReactNode }) {
  const failed = countFailed(losses);
  return (
    <>
      {failed > 0 && (
        <Notice
          tone="warning"
          title={`${plural(failed, 'webhook delivery', 'webhook deliveries')} failed`}
          action={action}
        >
          Nothing more is tried unless an owner or admin chooses Resend.
        </Notice>
      )}
      {losses.dropped > 0 && (
        <Notice
          tone="warning"
          title={`${plural(losses.dropped, 'webhook delivery was', 'webhook deliveries were')} dropped`}
        >
          They went beyond the plan’s allowance, which starts again on {formatDate(losses.resetAt)}. They cannot be sent
          later.
        </Notice>
      )}
    </>
  );
}
