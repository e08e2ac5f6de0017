import { expect, test } from 'vitest';
import { cpuQuota, defaultWorkers } from '../../dist/server/platform/processes/capacity.js';

const GiB = 2 ** 30;

test.each([
  [1, 64, 0],
  [2, 64, 0],
  [2.9, 64, 0],
  [3, 4, 2],
  [8, 2, 0],
  [8, 4, 4],
  [8, 32, 7],
  [96, 512, 8],
])('%d cores and %d GiB give %d workers', (cores, memory, workers) => {
  expect(defaultWorkers({ cores, memoryBytes: memory * GiB })).toBe(workers);
});

test.each([
  ['no cgroups', {}, Number.POSITIVE_INFINITY],
  ['no limit', { '/sys/fs/cgroup/cpu.max': 'max 100000' }, Number.POSITIVE_INFINITY],
  ['a container', { '/proc/self/cgroup': '0::/', '/sys/fs/cgroup/cpu.max': '150000 100000' }, 1.5],
  [
    'a service in a limited slice',
    {
      '/proc/self/cgroup': '0::/web.slice/holdfast.service',
      '/sys/fs/cgroup/web.slice/holdfast.service/cpu.max': '400000 100000',
      '/sys/fs/cgroup/web.slice/cpu.max': '200000 100000',
    },
    2,
  ],
  [
    'version 1',
    { '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': '300000', '/sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000' },
    3,
  ],
  [
    'version 1 without a limit',
    { '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1', '/sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000' },
    Number.POSITIVE_INFINITY,
  ],
])('the CPU quota with %s', (_, files, cores) => {
  expect(cpuQuota((path) => files[path] ?? '')).toBe(cores);
});
