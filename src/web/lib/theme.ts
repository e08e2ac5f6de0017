import { remembered } from './storage.js';

export const theme = remembered<'system' | 'light' | 'dark'>('theme', 'system', true);
