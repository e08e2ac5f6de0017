import { persistedStore } from '../lib/storage.js';

/** The page to open on the way back from the identity provider. */
export const afterSso = persistedStore<string>('after-sso', '/');
