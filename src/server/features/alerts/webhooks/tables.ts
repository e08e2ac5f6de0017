import type { DestinationType, WebhookDelivery } from '../../../../contract/webhooks.js';

export interface WebhookRow {
  id: string;
  workspace_id: string;
  /** Encrypted, as is `secret`. */
  url: string;
  destination_type: DestinationType;
  /** Separated by spaces. */
  events: string;
  secret: string | null;
  created_at: number;
  /** Set while its deliveries are being removed. */
  deleted_at: number | null;
}

export interface DeliveryRow {
  id: string;
  webhook_id: string;
  event_id: string;
  event_type: string;
  /** Made once, so that every attempt sends the same bytes. */
  body: string;
  status: WebhookDelivery['status'];
  attempts: number;
  response_status: number | null;
  error: string | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    webhooks: WebhookRow;
    webhook_deliveries: DeliveryRow;
  }
}
