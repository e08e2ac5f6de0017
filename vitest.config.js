import { defineConfig } from 'vitest/config';

const project = (name, folders, more) => ({
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/**/*.test.js`),
    tags: [{ name: 'programs', description: 'Needs an outside program; `describeWith` sets it.' }],
    setupFiles: ['test/support/file-setup.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // A process for each file would load the same clients and compile the same schemas again.
    isolate: false,
    // Built code is plain JavaScript, which Node loads faster than Vite.
    server: { deps: { external: [/\/dist\//, /\/node_modules\//] } },
    ...more,
  },
});

const quickFolders = ['unit', 'acceptance', 'clients', 'smoke'];
const slowFolders = ['browser', 'operations'];

const postgres = project('postgres', ['acceptance'], {
  globalSetup: 'test/support/postgres-setup.js',
  setupFiles: ['test/support/file-setup.js', 'test/support/postgres-required.js'],
});

/** `npm test` and `npm run test:slow` each choose a mode. Together they run every test once. */
const suites = {
  quick: [project('sqlite', quickFolders, { tagsFilter: ['!programs'] })],
  slow: [project('sqlite', slowFolders), project('programs', quickFolders, { tagsFilter: ['programs'] }), postgres],
};

export default defineConfig(({ mode }) => ({
  test: {
    // Much of a test's time is spent waiting for its server.
    maxWorkers: process.env.VITEST_MAX_WORKERS ?? 3,
    globalSetup: 'test/support/global-setup.js',
    projects: suites[mode] ?? [project('sqlite', [...quickFolders, ...slowFolders]), postgres],
  },
}));
