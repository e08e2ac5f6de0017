import { Command } from 'commander';
import { explainError } from '../server/platform/errors.js';
import * as commands from './commands.js';

const program = new Command('holdfast').description('One permanent link for every file.');
for (const add of Object.values(commands)) add(program);

try {
  await program.parseAsync();
} catch (error) {
  const { stack, exitCode = 1 } = error as Error & { exitCode?: number };
  const message = explainError(error);
  console.error(process.env.HOLDFAST_LOG_LEVEL === 'debug' ? stack : `holdfast: ${message.replace(/\s*\n\s*/g, ' ')}`);
  process.exit(exitCode);
}
