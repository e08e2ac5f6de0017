import type { Command } from 'commander';
import { table } from '../client/output.js';
import { localSettings } from '../local-install.js';

export function doctor(program: Command): void {
  program
    .command('doctor')
    .description('show what works on this machine with these settings, and how to mend the rest')
    .option('--json', 'print the findings as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const settings = await localSettings();
      const { checks } = await import('./checks.js');
      const findings = (await Promise.all(checks.map((check) => check(settings)))).flat();
      const rows = findings.map(({ status, name, detail }) => [status, name, detail]);
      console.log(json ? JSON.stringify({ findings }) : table(rows).join('\n'));
      if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1;
    });
}
