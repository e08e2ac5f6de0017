import { Command } from 'commander';
import * as commands from './commands.js';

const program = new Command('holdfast').description('One permanent link for every file.');
for (const add of Object.values(commands)) add(program);

try {
  await program.parseAsync();
} catch (error) {
  const { message, stack, exitCode = 1 } = error as Error & { exitCode?: number };
  console.error(process.env.HOLDFAST_LOG_LEVEL === 'debug' ? stack : `holdfast: ${message.replace(/\s*\n\s*/g, ' ')}`);
  process.exit(exitCode);
}
