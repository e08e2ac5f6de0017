import { isUtf8 } from 'node:buffer';
import { type MapItem, Tally } from './map-report.js';
import { decodePath, type Rule, rulesOf, targetPattern } from './rules.js';

interface Format {
  filename: string;
  usage: string;
  /** Two rules with the same value are one to the server. */
  identify(rule: Rule): unknown[];
  /** Without a `text` the rule is left out. A `problem` is said in either case. */
  write(rule: Rule, index: number): { text?: string; problem?: string };
}

/** nginx refuses a whole configuration that holds a longer parameter. */
const longestForNginx = 4000;

const asSent = ({ path, query }: Rule) => [decodePath(path), query];

/** An exact location is found at once and wins over the site's own patterns. nginx expands no variable in it. */
const nginxRule: Format['write'] = (rule) => {
  const bytes = Buffer.from(decodePath(rule.path), 'latin1');
  const isPlain = rule.query === null && isUtf8(bytes) && !/\p{Cc}/u.test(bytes.toString());
  const test = isPlain
    ? `location = "${bytes.toString().replace(/["\\]/g, '\\$&')}"`
    : `if ($request_uri ~ "${targetPattern(rule)}")`;
  if (Buffer.byteLength(test) > longestForNginx) return { problem: 'Too long for nginx, and so left out' };
  return { text: `${test} { return 301 "${rule.target}"; }` };
};

/** Caddy's `path` matcher would ignore case and read `*` as a wildcard. */
const caddyRule: Format['write'] = (rule, index) => {
  const matcher = `@holdfast_${rule.assetId.slice(0, 8)}_${index}`;
  const test = `vars_regexp {http.request.orig_uri} \`${targetPattern(rule)}\``;
  return { text: `${matcher} ${test}\nredir ${matcher} ${rule.target} 301` };
};

const parametersOf = ({ query }: Rule): string[] => (query ?? '').slice(1).split('&').filter(Boolean);

/** Netlify reads `*` as a wildcard and `:name` as a placeholder. The `!` redirects even where the old file exists. */
const netlifyRule: Format['write'] = (rule) => {
  const literal = (text: string) => text.replaceAll('*', '%2A').replaceAll(':', '%3A');
  const parameters = parametersOf(rule);
  const names = new Set(parameters.map((pair) => /^([^=/]+)=./.exec(pair)?.[1]));
  if (names.has(undefined) || names.size < parameters.length)
    return { problem: 'Left out, since Netlify matches a query only as name=value, with each name once' };
  const text = [literal(rule.path), ...parameters.map(literal), rule.target, '301!'].join('  ');
  // Links take these as the source of a visit, and serve the same.
  const isHarmless = parameters.every((pair) => /^(ref|utm_\w+)=/.test(pair));
  return isHarmless
    ? { text }
    : { text, problem: 'Netlify passes the query on, and the link may refuse it or serve something else' };
};

export const serverFormats = {
  nginx: {
    filename: 'redirects.conf',
    usage: 'Include this file in the server block',
    identify: asSent,
    write: nginxRule,
  },
  caddy: {
    filename: 'redirects.caddy',
    usage: 'Import this file in the site block',
    identify: asSent,
    write: caddyRule,
  },
  netlify: {
    filename: '_redirects',
    usage: 'Put these lines first in the _redirects file',
    identify: (rule) => [decodePath(rule.path), parametersOf(rule).sort()],
    write: netlifyRule,
  },
} satisfies Record<string, Format>;
export type ServerFormat = keyof typeof serverFormats;

const clash = { problem: 'Left out, since the server cannot tell it from another address that has a different file' };

/** One rule for each address, however it is spelled. What cannot be a rule is a comment and a warning. */
export function writeRules(name: ServerFormat, items: MapItem[]) {
  const format: Format = serverFormats[name];
  const lines: ({ rule: string } | { comment: string })[] = [];
  const targets = new Map<string, string>();
  const problems = new Map<string, Tally>();
  for (const [index, rule] of rulesOf(items).entries()) {
    const identity = JSON.stringify(format.identify(rule));
    const earlier = targets.get(identity);
    if (earlier === rule.target) continue;
    const { text, problem }: ReturnType<Format['write']> = earlier ? clash : format.write(rule, index);
    const address = (rule.path + (rule.query ?? '')).slice(0, 200);
    if (text) targets.set(identity, rule.target);
    lines.push(text ? { rule: text } : { comment: `No rule leads ${address} to ${rule.target}` });
    if (!problem) continue;
    if (!problems.has(problem)) problems.set(problem, new Tally(problem));
    problems.get(problem)?.add(address);
  }
  return { lines, warnings: [...problems.values()].flatMap((tally) => tally.warnings) };
}
