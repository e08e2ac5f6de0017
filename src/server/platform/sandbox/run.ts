import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { KiB } from '../sizes.js';
import { sandboxWorkDir } from './bubblewrap.js';
import { commandLine, environmentFor, niceness, type SpawnSpec } from './command-line.js';
import { findProgram } from './find-program.js';
import type { JobFolder } from './job-folder.js';
import { sandboxProblem } from './sandbox-problem.js';
import { folderSize, inferExceededLimit, LimitExceeded, type Limits, whenLargerThan } from './watch-limits.js';

export interface RunOptions {
  /** The child's working folder. Name its files by relative paths. */
  folder: JobFolder;
  limits: Limits;
  /** Kills the child and all that it started. */
  signal?: AbortSignal | undefined;
  env?: Record<string, string>;
  /** Gets standard output as it comes. */
  onOutput?: (text: string) => void;
  discardOutput?: boolean;
}

export interface RunResult {
  /** As in a shell, 128 plus its number if a signal ended the child. */
  exitCode: number;
  /** The last 256 KiB of each stream. Anything longer belongs in a file. */
  stdout: string;
  stderr: string;
}

const keptCharacters = 256 * KiB;
const signalNames = new Map(Object.entries(constants.signals).map(([name, number]) => [128 + number, name]));

async function run(program: string, args: string[], readable: string[], options: RunOptions): Promise<RunResult> {
  const { folder, limits, signal } = options;
  const launch: SpawnSpec = { program, args, folder, limits, readable, isolated: !(await sandboxProblem()) };
  const maxFolderBytes = (await folderSize(folder.path)) + limits.outputBytes;
  signal?.throwIfAborted();
  const [command = program, ...commandArgs] = commandLine(launch);
  // A session of its own has no terminal to reach, and can be killed as one group.
  const child = spawn(command, commandArgs, {
    cwd: folder.path,
    env: { ...environmentFor(launch), ...options.env },
    stdio: ['ignore', options.discardOutput ? 'ignore' : 'pipe', 'pipe'],
    detached: true,
  });
  // Where Linux shares the processors out by session, `nice` alone changes nothing.
  writeFile(`/proc/${child.pid}/autogroup`, niceness).catch(() => {});
  const said = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      said[stream] = (said[stream] + text).slice(-keptCharacters);
    });
  }
  if (options.onOutput) child.stdout?.on('data', options.onOutput);

  let stoppedFor: unknown;
  const ended = new AbortController();
  const stop = (reason?: unknown) => {
    if (ended.signal.aborted) return;
    stoppedFor ??= reason;
    killGroup(child.pid);
  };
  const timer = setTimeout(() => stop(new LimitExceeded('time')), limits.milliseconds);
  signal?.addEventListener('abort', () => stop(signal.reason), { signal: ended.signal });
  whenLargerThan(folder.path, maxFolderBytes, ended.signal).then(
    () => stop(new LimitExceeded('output')),
    () => {},
  );
  child.once('exit', () => stop());

  const [code, endedBy] = (await once(child, 'close').finally(() => {
    clearTimeout(timer);
    ended.abort();
  })) as [number | null, NodeJS.Signals];
  const exitCode = code ?? 128 + constants.signals[endedBy];
  const failure =
    stoppedFor ?? (exitCode === 0 ? undefined : inferExceededLimit(signalNames.get(exitCode), said.stderr));
  if (failure) throw failure;
  return { exitCode, ...said };
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // The group has already ended.
  }
}

/**
 * Runs a program from PATH at low priority, isolated unless there is a `sandboxProblem`.
 * Throws `LimitExceeded` or the signal's reason; any other failure shows in `exitCode`.
 */
export async function runProgram(name: string, args: string[], options: RunOptions): Promise<RunResult> {
  const program = findProgram(name);
  if (!program) throw new Error(`The program ${name} is not installed`);
  return run(program, args, [], options);
}

/** For the few programs that take no relative path. */
export async function pathForChild(folder: JobFolder, name: string): Promise<string> {
  return join((await sandboxProblem()) ? folder.path : sandboxWorkDir, name);
}

/** This package's code, and each folder in which Node looks for its dependencies. */
function ownCode(): string[] {
  const root = fileURLToPath(new URL('../../../..', import.meta.url));
  const paths = [join(root, 'package.json'), join(root, 'dist')];
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    paths.push(join(folder, 'node_modules'));
  }
  return paths;
}

/** As `runProgram`, for one of this package's modules: `new URL('./child.js', import.meta.url)`. */
export function runScript(script: URL, args: string[], options: RunOptions): Promise<RunResult> {
  return run(process.execPath, [fileURLToPath(script), ...args], ownCode(), options);
}
