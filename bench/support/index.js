import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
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

async function runWrk(url, { connections = 64, seconds = 3, args = [], env } = {}) {
  const options = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '30s', '--latency', ...args];
  const command = ['-c', clientCore, requireProgram('wrk'), ...options, url];
  const { stdout } = await promisify(execFile)('taskset', command, { env: { ...process.env, ...env } });
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk met errors at ${url}:\n${stdout}`);
  const [, slowest, unit] = /99%\s+([\d.]+)(\w+)/.exec(stdout);
  return {
    rate: Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)[1]),
    requests: Number(/(\d+) requests in/.exec(stdout)[1]),
    p99: Number(slowest) * { us: 0.001, ms: 1, s: 1000 }[unit],
  };
}

/** Requests a second, from `wrk` on the client's core. Any answer but a success fails the benchmark. */
export const wrk = async (url, options) => (await runWrk(url, options)).rate;

/** As `wrk`, for paths in turn. It gives the `rate`, the number of `requests` and the `p99` in milliseconds. */
export async function wrkInTurn(origin, paths, { method = 'GET', bodyFile = '', ...options } = {}) {
  const list = join(tmpdir(), `holdfast-bench-${randomUUID()}`);
  await writeFile(list, [method, bodyFile, ...paths].join('\n'));
  const args = ['-s', fileURLToPath(new URL('requests.lua', import.meta.url))];
  return runWrk(origin, { ...options, args, env: { BENCH_REQUESTS: list } }).finally(() => rm(list));
}

/** A process's resident memory in MiB: now, or with `peak` its highest so far. */
export function memoryOf(pid, { peak = false } = {}) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${peak ? 'VmHWM' : 'VmRSS'}:\\s+(\\d+)`).exec(status)[1]) / 1024;
}

/** The processor time that a process's threads have used so far, in milliseconds. */
export function cpuTimeOf(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * 10;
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
