import type { WarningCode } from '../../../../contract/conversions.js';
import { ConversionError } from '../conversion-error.js';
import { type ChildReport, type ConversionSpec, conversionErrorExitCode } from '../engines/engine.js';

const maxMessageLength = 400;
const warnings: ChildReport['warnings'] = [];

/** Tells the caller of something that the result lacks. */
export function warn(code: WarningCode, message: string): void {
  warnings.push({ code, message: message.slice(0, maxMessageLength) });
}

/** The other end of `runChild`, which resolves with what `work` returns. */
export async function handleRequest(work: (spec: ConversionSpec) => Promise<unknown>): Promise<void> {
  const report: ChildReport = { warnings };
  try {
    report.result = await work(JSON.parse(process.argv[2] ?? ''));
  } catch (error) {
    if (!(error instanceof ConversionError)) throw error;
    report.error = { code: error.code, message: error.message.slice(0, maxMessageLength) };
    process.exitCode = conversionErrorExitCode;
  }
  console.log(`\n${JSON.stringify(report)}`);
}
