import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    // Most of a test's time is spent waiting for its server.
    maxWorkers: process.env.VITEST_MAX_WORKERS ?? 3,
    projects: [
      { test: { ...shared, name: 'sqlite', include: ['test/**/*.test.js'] } },
      {
        test: {
          ...shared,
          name: 'postgres',
          include: ['test/acceptance/**/*.test.js'],
          globalSetup: 'test/support/postgres-setup.js',
          setupFiles: 'test/support/postgres-required.js',
        },
      },
    ],
  },
});
