import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { posix } from 'node:path';
import { MiB } from '../sizes.js';

/** A process with its caches full and its renders running. */
const memoryPerProcess = 768 * MiB;
const maxDefaultWorkers = 8;

export interface Capacity {
  cores: number;
  memoryBytes: number;
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}

/** The cores that a container or a service is limited to, which Node 20 does not count. */
export function cpuQuota(read = readOrEmpty): number {
  const root = '/sys/fs/cgroup';
  const limits = [`${read(`${root}/cpu/cpu.cfs_quota_us`)} ${read(`${root}/cpu/cpu.cfs_period_us`)}`];
  // In the second version of cgroups, every group above this process's own limits it too.
  for (let group = /^0::(\/.*)$/m.exec(read('/proc/self/cgroup'))?.[1] ?? '/'; ; group = posix.dirname(group)) {
    limits.push(read(posix.join(root, group, 'cpu.max')));
    if (group === '/') break;
  }
  const cores = limits.map((limit) => limit.split(' ').map(Number)).map(([quota = 0, period = 0]) => quota / period);
  return Math.min(...cores.filter((count) => count > 0));
}

export const capacity = (): Capacity => ({
  cores: Math.min(availableParallelism(), cpuQuota()),
  memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
});

/** One core and one share of memory stay with the main process. Where that leaves room for only one worker, none. */
export function defaultWorkers({ cores, memoryBytes }: Capacity): number {
  const count = Math.min(Math.floor(cores) - 1, Math.floor(memoryBytes / memoryPerProcess) - 1, maxDefaultWorkers);
  return count < 2 ? 0 : count;
}
