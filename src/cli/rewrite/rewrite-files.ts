import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Report } from '../client/command.js';
import { CliError, exitCodes } from '../client/exit-codes.js';
import { count, formatSize, note } from '../client/output.js';
import { asTextFile, filesIn, maxFileBytes, readMap, replaceFile } from './files.js';
import { LinkMap } from './link-map.js';
import { type Rewritten, rewriteText } from './rewrite-text.js';

export interface RewriteFlags {
  write?: boolean;
  site?: string;
  alias?: string[];
  json?: boolean;
}

const withoutScheme = (address: string): string => address.replace(/^(https?:)?\/\/|\/+$/gi, '');

function parseAlias(text: string): [string, string] {
  const [from, to] = text.split('=').map(withoutScheme);
  if (!from || !to)
    throw new CliError('usage', 'Give an alias as OLD=MAPPED, such as img.example.com=res.cloudinary.com/demo.');
  return [from, to];
}

function showDiff(path: string, before: string, after: string): void {
  const patch = createTwoFilesPatch(path, path, before, after, undefined, undefined, {
    context: 1,
    headerOptions: FILE_HEADERS_ONLY,
  });
  // A file's own control characters must not steer a terminal. A pipe gets a patch that applies.
  process.stdout.write(process.stdout.isTTY ? patch.replace(/[^\P{Cc}\t\r\n]/gu, '\uFFFD') : patch);
}

export function rewriteFiles(
  mapPath: string,
  paths: string[],
  { write, site, alias = [], json }: RewriteFlags,
): Report {
  const missing = [mapPath, ...paths].find((path) => !existsSync(path));
  if (missing !== undefined) throw new CliError('notFound', `There is no file or folder ${missing}.`);
  const map = new LinkMap(readMap(mapPath), alias.map(parseAlias));
  const changed: { path: string; replaced: number }[] = [];
  const left: (Rewritten['left'][number] & { path: string })[] = [];
  const failed: { path: string; reason: string }[] = [];

  function rewriteFile(path: string): void {
    if (statSync(path).size > maxFileBytes) {
      if (/\.(html?|md|json|css|xml|sql|csv|txt)$/i.test(path))
        throw new Error(`It is larger than ${formatSize(maxFileBytes)}`);
      return;
    }
    const file = asTextFile(readFileSync(path));
    // Another map, or a server's redirects, must go on naming the old URLs.
    if (
      !file ||
      /^.?("?originalUrl\b|\{\s*"items":\s*\[\s*\{\s*"originalUrl"|# \w+ th\w+ \w+ .*(block|file) of )/.test(file.text)
    )
      return;
    const context = { isXml: /\.(xml|svg|xhtml|rss|atom)$/i.test(path), site: site && withoutScheme(site) };
    const result = rewriteText(file.text, map, context);
    for (const entry of result.left) left.push({ path, ...entry });
    if (result.replaced === 0) return;
    if (write) replaceFile(path, file.encode(result.text));
    else if (!json) showDiff(path, file.text, result.text);
    changed.push({ path, replaced: result.replaced });
  }

  const seen = new Set([realpathSync(mapPath)]);
  for (const path of [...filesIn(paths)]) {
    try {
      if (seen.has(realpathSync(path))) continue;
      seen.add(realpathSync(path));
      rewriteFile(path);
    } catch (error) {
      failed.push({ path, reason: (error as Error).message });
    }
  }

  if (!json) {
    for (const { path, line, url, reason } of left) note(`Left ${path}:${line} ${url}: ${reason}`);
    for (const { path, reason } of failed) note(`Failed ${path}: ${reason}`);
    const total = changed.reduce((sum, { replaced }) => sum + replaced, 0);
    const done = `${count(total, 'URL')} in ${count(changed.length, 'file')}, and ${write ? 'left' : 'leave'} ${left.length}`;
    note(write ? `Replaced ${done}.` : `Nothing is written yet. --write would replace ${done}.`);
  }
  return {
    json: { written: write === true, changed, left, failed },
    lines: [],
    exitCode: left.length + failed.length > 0 ? exitCodes.partial : 0,
  };
}
