export { createAuthorize } from './authorize.js';
