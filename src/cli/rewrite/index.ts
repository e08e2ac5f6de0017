import type { Command } from 'commander';
import { clientCommand, withReport } from '../client/command.js';
import type { RewriteFlags } from './rewrite-files.js';

export function rewrite(program: Command): void {
  clientCommand(
    program,
    'rewrite <map> <paths...>',
    "replace old URLs in local files with the links of an import's map",
    ['rewrite map.json src content', 'rewrite map.json public --site example.com --write'],
  )
    .option('--write', 'change the files; otherwise it shows a diff')
    .option('--site <host>', 'also replace paths such as /logo.png, as being on this host')
    .option(
      '--alias <old=mapped>',
      'read addresses that begin with OLD as beginning with MAPPED; may be repeated',
      (alias: string, earlier: string[] = []) => [...earlier, alias],
    )
    .action(
      withReport(async (map: string, paths: string[], flags: RewriteFlags) =>
        (await import('./rewrite-files.js')).rewriteFiles(map, paths, flags),
      ),
    );
}
