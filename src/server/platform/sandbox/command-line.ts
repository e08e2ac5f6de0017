import { bubblewrapArguments, sandboxWorkDir } from './bubblewrap.js';
import { findProgram } from './find-program.js';
import { JobFolder } from './job-folder.js';
import type { Limits } from './watch-limits.js';

export interface SpawnSpec {
  program: string;
  args: string[];
  folder: JobFolder;
  limits: Limits;
  /** Paths that the child may read, besides the system's. */
  readable: string[];
  isolated: boolean;
}

export const niceness = '5';

/** Each wrapper replaces itself with the next, and is left out on a system that lacks it. */
function wrapper(name: string, ...args: string[]): string[] {
  const path = findProgram(name);
  return path ? [path, ...args] : [];
}

export function commandLine({ program, args, folder, limits, readable, isolated }: SpawnSpec): string[] {
  const mounts = [
    ...['--bind', folder.path, sandboxWorkDir, '--chdir', sandboxWorkDir],
    ...['--bind', folder.file(JobFolder.temp), '/tmp'],
    ...['--bind', folder.file(JobFolder.temp), '/dev/shm'],
  ];
  return [
    ...wrapper('nice', '-n', niceness),
    ...wrapper('prlimit', `--data=${limits.memoryBytes}`, `--fsize=${limits.outputBytes}`, '--core=0'),
    ...(isolated
      ? wrapper('bwrap', ...bubblewrapArguments(program, readable, mounts))
      : [...wrapper('setpriv', '--pdeathsig', 'KILL'), program]),
    ...args,
  ];
}

/** None of the server's own variables, which hold its secrets. */
export const environmentFor = ({ folder, isolated }: SpawnSpec): Record<string, string> => ({
  PATH: isolated ? '/usr/local/bin:/usr/bin:/bin' : (process.env.PATH ?? ''),
  HOME: `${isolated ? sandboxWorkDir : folder.path}/${JobFolder.home}`,
  TMPDIR: isolated ? '/tmp' : folder.file(JobFolder.temp),
  LANG: 'C.UTF-8',
  TZ: 'UTC',
});
