import { isUtf8 } from 'node:buffer';
import { decodePath, type Rule, targetPattern } from './rules.js';

/** nginx refuses a whole configuration that holds a longer parameter. */
const longestForNginx = 4000;

/** An exact location is found at once and wins over the site's own patterns. nginx expands no variable in it. */
function nginxRule(rule: Rule): string {
  const bytes = Buffer.from(decodePath(rule.path), 'latin1');
  const isPlain = rule.query === null && isUtf8(bytes) && !/\p{Cc}/u.test(bytes.toString());
  const test = isPlain
    ? `location = "${bytes.toString().replace(/["\\]/g, '\\$&')}"`
    : `if ($request_uri ~ "${targetPattern(rule)}")`;
  if (Buffer.byteLength(test) > longestForNginx) return `# Too long for nginx: the old address of ${rule.target}`;
  return `${test} { return 301 "${rule.target}"; }`;
}

/** Caddy's `path` matcher would ignore case and read `*` as a wildcard. */
function caddyRule(rule: Rule, index: number): string {
  const matcher = `@holdfast_${rule.assetId.slice(0, 8)}_${index}`;
  return `${matcher} vars_regexp {http.request.orig_uri} \`${targetPattern(rule)}\`\nredir ${matcher} ${rule.target} 301`;
}

/** Netlify reads `*` as a wildcard and `:name` as a placeholder. The `!` redirects even where the old file exists. */
function netlifyRule({ path, query, target }: Rule): string {
  const literal = (text: string) => text.replaceAll('*', '%2A').replaceAll(':', '%3A');
  const parameters = (query ?? '')
    .slice(1)
    .split('&')
    .filter((pair) => /^[^=/]+=/.test(pair));
  return [literal(path), ...parameters.map(literal), target, '301!'].join('  ');
}

export const serverFormats = {
  nginx: { filename: 'redirects.conf', usage: 'Include this file in the server block', write: nginxRule },
  caddy: { filename: 'redirects.caddy', usage: 'Import this file in the site block', write: caddyRule },
  netlify: { filename: '_redirects', usage: 'Put these lines first in the _redirects file', write: netlifyRule },
};
