import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { readTextIfPresent } from '../durable-files.js';
import { errorMessage } from '../errors.js';
import { bubblewrapArguments } from './bubblewrap.js';
import { findProgram } from './find-program.js';

/** On in Ubuntu from 24.04. */
const apparmorSwitch = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const apparmorAdvice = ': AppArmor restricts user namespaces, and needs the profile deploy/bwrap.apparmor';

async function tryOut(): Promise<string | undefined> {
  if (process.platform !== 'linux') return 'bubblewrap runs only on Linux';
  const bwrap = findProgram('bwrap');
  if (!bwrap) return 'the package bubblewrap is not installed';
  if (!findProgram('prlimit')) return 'the package util-linux is not installed';
  try {
    await promisify(execFile)(bwrap, [...bubblewrapArguments('/bin/sh', []), '-c', ':'], { env: {} });
    return undefined;
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim() || errorMessage(error);
    const isRestricted = (await readTextIfPresent(apparmorSwitch).catch(() => null)) === '1';
    return `bubblewrap cannot run here (${said})${isRestricted ? apparmorAdvice : ''}`;
  }
}

let verdict: Promise<string | undefined> | undefined;

/** Why children cannot be isolated on this machine, or nothing if they can. */
export function sandboxProblem(): Promise<string | undefined> {
  verdict ??= tryOut();
  return verdict;
}
