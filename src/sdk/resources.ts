// Every group of named methods, one a line. The export's name is the client's property.

export { analytics } from './resources/analytics.js';
export { buckets } from './resources/buckets.js';
export { bulkMigrations } from './resources/bulk-migrations.js';
export { conversions } from './resources/conversions.js';
export { encryption } from './resources/encryption.js';
export { files } from './resources/files.js';
export { folders } from './resources/folders.js';
export { inbox } from './resources/inbox.js';
export { jobs } from './resources/jobs.js';
export { notifications } from './resources/notifications.js';
export { presets } from './resources/presets.js';
export { replacementRequests } from './resources/replacement-requests.js';
export { requestForms } from './resources/request-forms.js';
export { revisions } from './resources/revisions.js';
export { schedules } from './resources/schedules.js';
export { signedLinks } from './resources/signed-links.js';
export { trash } from './resources/trash.js';
export { uploads } from './resources/uploads.js';
export { webhooks } from './resources/webhooks.js';
export { widgets } from './resources/widgets.js';
