import { fail } from '../../../http/errors.js';
import { findProgram, sandboxProblem } from '../../../platform/sandbox/index.js';
import type { Settings } from '../../../settings/index.js';

const needs = {
  pdf: { programs: ['pdftoppm', 'pdfinfo'], packageName: 'poppler-utils' },
  video: { programs: ['ffmpeg', 'ffprobe'], packageName: 'ffmpeg' },
};

/** What this machine lacks to make renditions of such files, and the remedy; undefined if it lacks nothing. */
export async function missingProgram(settings: Settings, kind: keyof typeof needs): Promise<string | undefined> {
  const { programs, packageName } = needs[kind];
  const missing = programs.find((name) => !findProgram(name));
  if (missing) return `${missing} is not installed on the server; it comes in the package ${packageName}`;
  if (settings.unsandboxedEngines === 'on' || !(await sandboxProblem())) return undefined;
  return `${programs[0]} has no sandbox on the server; provide one, or set HOLDFAST_UNSANDBOXED_ENGINES=on`;
}

export async function requirePrograms(settings: Settings, kind: keyof typeof needs): Promise<void> {
  const problem = await missingProgram(settings, kind);
  if (problem) fail(501, problem);
}
