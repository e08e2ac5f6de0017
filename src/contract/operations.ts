// Every group of operations, one a line. The export's name is the group's name in the reference.
export { accountOperations as accounts } from './accounts.js';
export { apiKeyOperations as apiKeys } from './api-keys.js';
export { bucketOperations as buckets } from './buckets.js';
export { fileOperations as files } from './files.js';
export { inboxOperations as inbox } from './inbox.js';
export { publicFormOperations as publicForms } from './public-forms.js';
export { publicWidgetOperations as publicWidgets } from './public-widgets.js';
export { referenceOperations as reference } from './reference.js';
export { replacementRequestOperations as replacementRequests } from './replacement-requests.js';
export { requestFormOperations as requestForms } from './request-forms.js';
export { revisionOperations as revisions } from './revisions.js';
export { s3KeyOperations as s3Keys } from './s3-keys.js';
export { scheduleOperations as schedules } from './schedules.js';
export { uploadOperations as uploads } from './uploads.js';
export { widgetOperations as widgets } from './widgets.js';
