import type { ConversionOptions, ConversionWarning, WarningCode } from '../../../../contract/conversions.js';
import { findProgram, type RunOptions, runScript } from '../../sandbox/index.js';
import { ConversionError, type FailureCode, unreadable } from '../conversion-error.js';

/** What to convert. File names are relative to the job's folder. */
export interface ConversionSpec {
  input: string;
  inputFormat: string;
  output: string;
  outputFormat: string;
  options: ConversionOptions;
  /** The source's name without its extension. */
  title: string;
  /** Whether Chromium could draw an SVG that the `image` child cannot. */
  canDraw?: boolean;
}

export interface Task extends ConversionSpec {
  run: RunOptions;
  maxVideo: { seconds: number; width: number; height: number };
  /** Takes the share of the work that is done, from 0 to 1. */
  report(share: number): void;
  /** Tells the caller of something that the result lacks. */
  warn(code: WarningCode, message: string): void;
}

/** Something that must be installed. */
export interface Dependency {
  /** Its name in Debian and Ubuntu. */
  packageName: string;
  isMet(): boolean | Promise<boolean>;
  /** Only these outputs need it. */
  outputs?: string[];
}

export interface Engine {
  name: string;
  /** Empty for an engine that is part of this package. */
  needs: Dependency[];
  /** Writes `task.output`, or throws `ConversionError`. */
  convert(task: Task): Promise<void>;
}

export const programDependency = (program: string, packageName: string): Dependency => ({
  packageName,
  isMet: () => findProgram(program) !== undefined,
});

/** The exit code of a child that printed a `ConversionError`. */
export const conversionErrorExitCode = 3;

/** The last line that a child prints. */
export interface ChildReport<Result = unknown> {
  warnings: ConversionWarning[];
  result?: Result;
  error?: { code: FailureCode; message: string };
}

/** Runs a module of `children/`, which parse users' files where they cannot stall or crash the server. */
export async function runChild<Result = void>(
  name: string,
  task: Task,
  changes: Partial<ConversionSpec> = {},
): Promise<Result> {
  const { input, inputFormat, output, outputFormat, options, title } = task;
  const spec: ConversionSpec = { input, inputFormat, output, outputFormat, options, title, ...changes };
  const script = new URL(`../children/${name}.js`, import.meta.url);
  const { exitCode, stdout, stderr } = await runScript(script, [JSON.stringify(spec)], task.run);
  if (exitCode !== 0 && exitCode !== conversionErrorExitCode) {
    throw Object.assign(unreadable(inputFormat), { cause: stderr });
  }
  const { warnings, result, error }: ChildReport<Result> = JSON.parse(stdout.trimEnd().split('\n').at(-1) ?? '');
  if (error) throw new ConversionError(error.code, error.message);
  for (const { code, message } of warnings) task.warn(code, message);
  return result as Result;
}

export const lastLine = (text: string): string => text.trim().split('\n').at(-1)?.trim().slice(0, 1000) ?? '';
