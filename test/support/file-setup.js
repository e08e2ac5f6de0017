import { afterAll, vi } from 'vitest';

// Test files share their process with the files that follow them.
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
