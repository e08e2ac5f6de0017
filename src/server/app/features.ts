// Every feature of the server, one a line.
export { accounts } from '../features/accounts/index.js';
export { apiKeys } from '../features/api-keys/index.js';
export { buckets } from '../features/buckets/index.js';
export { bulkMigrations } from '../features/bulk-migrations/index.js';
export { conversions } from '../features/conversions/index.js';
export { delivery } from '../features/delivery/index.js';
export { encryption } from '../features/encryption/index.js';
export { files } from '../features/files/index.js';
export { plans } from '../features/plans/index.js';
export { reference } from '../features/reference/index.js';
export { s3 } from '../features/s3/index.js';
export { scanning } from '../features/scanning/index.js';
export { schedules } from '../features/schedules/index.js';
export { search } from '../features/search/index.js';
export { signedLinks } from '../features/signed-links/index.js';
export { tus } from '../features/tus/index.js';
export { uploads } from '../features/uploads/index.js';
