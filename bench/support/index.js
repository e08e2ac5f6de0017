import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { findProgram } from '../../test/support/find-program.js';
import { TestServer } from '../../test/support/server.js';

export const serverCore = '0';
export const clientCore = '1';

export function requireProgram(name) {
  const path = findProgram(name);
  if (path) return path;
  console.error(`This benchmark needs ${name}; install it with scripts/install-programs.sh bench`);
  process.exit(1);
}

/** Holds every thread of a process, and those that it starts later, to one core. */
export const pin = (pid, core) =>
  void execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', core, String(pid)]);

/** Runs `work` with a server on default settings, held to one core unless `pinned` is false. */
export async function withServer(work, { env, pinned = true, ...options } = {}) {
  const server = new TestServer();
  try {
    await server.start({ ...options, env: { HOLDFAST_LOG_LEVEL: '', ...env } });
    if (pinned) pin(server.pid, serverCore);
    return await work(server);
  } finally {
    await server.stop();
  }
}

/** Requests a second, from `wrk` on the client's core. Any answer but a success fails the benchmark. */
export async function wrk(url, { connections = 64, seconds = 3, args = [] } = {}) {
  const options = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '30s', ...args];
  const { stdout } = await promisify(execFile)('taskset', ['-c', clientCore, requireProgram('wrk'), ...options, url]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk met errors at ${url}:\n${stdout}`);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)[1]);
}

/** A process's resident memory in MiB: now, or with `peak` its highest so far. */
export function memoryOf(pid, { peak = false } = {}) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${peak ? 'VmHWM' : 'VmRSS'}:\\s+(\\d+)`).exec(status)[1]) / 1024;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

export async function millisecondsOf(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Prints a figure beside its target (`atLeast` or `under`), and makes the run fail if it misses. */
export function report(name, value, { unit = '', atLeast, under, note } = {}) {
  const met = value >= (atLeast ?? value) && (under === undefined || value < under);
  const target = atLeast === undefined ? under !== undefined && `under ${under}` : `at least ${atLeast}`;
  const figure = value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 });
  const remarks = [target && `${met ? 'meets' : 'MISSES'} ${target}`, note].filter(Boolean).join('; ');
  console.log(`  ${name.padEnd(44)} ${`${figure} ${unit}`.padEnd(14)} ${remarks}`);
  if (!met) process.exitCode = 1;
}
