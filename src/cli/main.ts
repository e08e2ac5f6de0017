import { createRequire } from 'node:module';
import { Command } from 'commander';
import * as commands from './commands.js';

const { version } = createRequire(import.meta.url)('../../package.json');
const program = new Command('holdfast').description('One permanent link for every file.').version(version);
for (const add of Object.values(commands)) add(program);

try {
  await program.parseAsync();
} catch (error) {
  const { stack, exitCode = 1 } = error as Error & { exitCode?: number };
  const { explainError } = await import('../server/platform/errors.js');
  const message = explainError(error);
  console.error(process.env.HOLDFAST_LOG_LEVEL === 'debug' ? stack : `holdfast: ${message.replace(/\s*\n\s*/g, ' ')}`);
  process.exit(exitCode);
}
