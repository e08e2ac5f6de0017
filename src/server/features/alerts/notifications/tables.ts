import type { NotificationKind } from '../../../../contract/notifications.js';

export interface NotificationRow {
  id: string;
  workspace_id: string;
  user_id: string;
  kind: NotificationKind;
  title: string;
  body: string;
  path: string;
  resource: string;
  created_at: number;
  read_at: number | null;
}

export interface PreferencesRow {
  workspace_id: string;
  user_id: string;
  /** JSON: only the choices that the person has made. */
  kinds: string;
  /** Encrypted. */
  webhook_url: string | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    notifications: NotificationRow;
    notification_preferences: PreferencesRow;
    /** So that a lasting condition is warned of once. */
    warnings_given: { workspace_id: string; subject: string };
  }
}
