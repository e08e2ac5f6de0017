import { ConversionError } from '../conversion-error.js';
import { type ConversionSpec, conversionErrorExitCode } from '../engines/engine.js';

/** The other end of `runChild`. */
export async function handleRequest(work: (spec: ConversionSpec) => Promise<void>): Promise<void> {
  try {
    await work(JSON.parse(process.argv[2] ?? ''));
  } catch (error) {
    if (!(error instanceof ConversionError)) throw error;
    console.log(`\n${JSON.stringify({ code: error.code, message: error.message.slice(0, 400) })}`);
    process.exitCode = conversionErrorExitCode;
  }
}
