// The parts of the server that set up a test run. They come from the bundle, where they load quickly.
export { buildOpenApi } from '../../dist/server/http/openapi.js';
export { loadMigrations } from '../../dist/server/platform/db/migrate.js';
export { openDatabase } from '../../dist/server/platform/db/open.js';
export { createLogger } from '../../dist/server/platform/log.js';
