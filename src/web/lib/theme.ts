import { persistedStore } from './storage.js';

export const theme = persistedStore<'system' | 'light' | 'dark'>('theme', 'system', true);
