import { remembered } from '../lib/storage.js';

/** The page to open on the way back from the identity provider. */
export const afterSso = remembered<string>('after-sso', '/');
