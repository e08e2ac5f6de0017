import type { LinkMap, Verdict } from './link-map.js';

export interface Rewritten {
  text: string;
  replaced: number;
  left: { line: number; url: string; reason: string }[];
}

export interface Context {
  /** A bare `&` would be an error in the file. */
  isXml: boolean;
  /** The host that paths such as `/logo.png` belong to. */
  site?: string | undefined;
}

const maxUrlLength = 4096;
/** JSON may escape its slashes. */
const absoluteStart = String.raw`(?:https?:|(?<![\w:/\\]))\\?/\\?/(?=\w)`;
const pathStart = String.raw`(?<=["'\x60(=]|,\s)\\?/(?=[^\s/\\>])`;
const urlBody = /^(?:\\\/|\\u[\da-f]{4}|[^\s"'`<>\\])+/i;
/** Signs that a URL may hold, but that also follow one: in CSS, Markdown, `srcset` and prose. */
const possibleEnds = /[),;\]}#|*]|&(?:quot|#0?3[49]|apos|gt);|[.!?:]+$/g;

const unescapeUrl = (written: string): string =>
  written
    .replaceAll('\\/', '/')
    .replace(/\\u([\da-f]{4})/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/&(amp|#0*38|#x26);/gi, '&');

/** Where a URL could end, the furthest first. Between quotes it may hold spaces. */
function readingsOf(rest: string, before: string): string[] {
  const [bare = ''] = urlBody.exec(rest) ?? [];
  const closing = { '"': '"', "'": "'", '<': '>' }[before];
  const quoted = closing ? rest.slice(0, Math.max(0, rest.indexOf(closing))) : '';
  const shorter = [...bare.matchAll(possibleEnds)].slice(0, 64).map(({ index }) => bare.slice(0, index));
  const isLonger = quoted.length > bare.length && !/[\r\n]/.test(quoted);
  return [...(isLonger ? [quoted] : []), bare, ...shorter.reverse()];
}

function escapeLike(written: string, link: string, isXml: boolean): string {
  const marked = isXml || written.includes('&amp;') ? link.replaceAll('&', '&amp;') : link;
  return written.includes('\\/') ? marked.replaceAll('/', '\\/') : marked;
}

/** Replaces each URL that the map knows, and nothing else. */
export function rewriteText(text: string, map: LinkMap, { isXml, site }: Context): Rewritten {
  const result: Rewritten = { text: '', replaced: 0, left: [] };
  const starts = new RegExp(site ? `${absoluteStart}|${pathStart}` : absoluteStart, 'gi');
  const find = (written: string) => map.find(unescapeUrl(written).replace(/^\/(?!\/)/, `//${site}/`));
  let copied = 0;
  let line = 1;
  let counted = 0;
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const at = start.index;
    const readings = readingsOf(text.slice(at, at + maxUrlLength), text[at - 1] ?? '');
    const verdicts = readings.flatMap((written): (Verdict & { written: string })[] => {
      const verdict = find(written);
      return verdict ? [{ ...verdict, written }] : [];
    });
    // Of the reasons, one about a file that the map has says more than that another reading is unknown.
    const verdict =
      verdicts.find((one) => 'link' in one) ??
      verdicts.find((one) => 'reason' in one && !one.reason.includes('not in the map') && !/\s/.test(one.written)) ??
      verdicts.find((one) => !/\s/.test(one.written));
    if (!verdict) continue;
    starts.lastIndex = at + verdict.written.length;
    if ('link' in verdict) {
      const isInCdata = isXml && text.lastIndexOf('<![CDATA[', at) > text.lastIndexOf(']]>', at);
      result.text += text.slice(copied, at) + escapeLike(verdict.written, verdict.link, isXml && !isInCdata);
      copied = starts.lastIndex;
      result.replaced++;
    } else {
      line += text.slice(counted, at).split('\n').length - 1;
      counted = at;
      result.left.push({ line, url: verdict.written, reason: verdict.reason });
    }
  }
  result.text += text.slice(copied);
  return result;
}
