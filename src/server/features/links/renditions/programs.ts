import { fail } from '../../../http/errors.js';
import { findProgram } from '../../../platform/sandbox/index.js';

const needs = {
  pdf: { programs: ['pdftoppm', 'pdfinfo'], packageName: 'poppler-utils' },
  video: { programs: ['ffmpeg', 'ffprobe'], packageName: 'ffmpeg' },
};

/** What this machine lacks to make renditions of such files, and the remedy; undefined if it lacks nothing. */
export function missingProgram(kind: keyof typeof needs): string | undefined {
  const { programs, packageName } = needs[kind];
  const missing = programs.find((name) => !findProgram(name));
  return missing && `${missing} is not installed on the server; it comes in the package ${packageName}`;
}

export function requirePrograms(kind: keyof typeof needs): void {
  const problem = missingProgram(kind);
  if (problem) fail(501, problem);
}
