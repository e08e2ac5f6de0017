import { version } from '../../platform/version.js';
import type { Settings } from '../../settings/index.js';
import { knownMigrations } from '../open-install.js';

/** How far the main process's clock is from the system's. Only tests move it. */
export interface ClockOffsets {
  now: number;
  elapsed: number;
}

/** What a new worker is told. */
export interface Assignment {
  settings: Settings;
  /** From 1. A worker that replaces another takes its number. */
  number: number;
  count: number;
  release: string;
  clock: ClockOffsets;
}

/** Tells apart the code that two processes loaded, should it be upgraded under a running server. */
export const loadedRelease = async (): Promise<string> => `${version} ${(await knownMigrations()).at(-1)?.name}`;
