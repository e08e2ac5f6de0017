import type { IncomingMessage } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { SourceKind } from '../../../../contract/analytics.js';

/** The kind, a colon, and the name. */
export type Source = `${SourceKind}:${string}`;

export const direct: Source = 'direct:direct';
const longestName = 100;

// Telegram's agent also says "like TwitterBot", and iMessage's names both Facebook and Twitter, so order matters.
const crawlers: [RegExp, string][] = [
  [/facebot twitterbot/i, 'iMessage'],
  [/telegrambot/i, 'Telegram'],
  [/facebookexternalhit|facebot/i, 'Facebook'],
  [/twitterbot/i, 'X'],
  [/slackbot|slack-imgproxy/i, 'Slack'],
  [/discordbot/i, 'Discord'],
  [/linkedinbot/i, 'LinkedIn'],
  [/whatsapp\//i, 'WhatsApp'],
  [/skypeuripreview|microsoftpreview/i, 'Microsoft Teams'],
  [/pinterestbot/i, 'Pinterest'],
  [/redditbot/i, 'Reddit'],
  [/mastodon\//i, 'Mastodon'],
  [/bluesky cardyb/i, 'Bluesky'],
  [/embedly|iframely/i, 'Embed services'],
];

const under = (domains: string) => new RegExp(`(^|\\.)(${domains.replaceAll('.', '\\.').replaceAll(' ', '|')})$`);
const platforms: [RegExp, Source][] = [
  [/^google\.(com?\.)?[a-z]{2,3}$|^com\.google\.android\.googlequicksearchbox$/, 'search:Google'],
  [under('bing.com'), 'search:Bing'],
  [under('duckduckgo.com'), 'search:DuckDuckGo'],
  [under('search.yahoo.com search.yahoo.co.jp'), 'search:Yahoo'],
  [under('baidu.com'), 'search:Baidu'],
  [under('yandex.com yandex.ru ya.ru'), 'search:Yandex'],
  [under('ecosia.org'), 'search:Ecosia'],
  [under('search.brave.com'), 'search:Brave'],
  [under('t.co twitter.com x.com'), 'social:X'],
  [under('facebook.com fb.com fb.me'), 'social:Facebook'],
  [under('instagram.com'), 'social:Instagram'],
  [under('linkedin.com lnkd.in'), 'social:LinkedIn'],
  [under('reddit.com redd.it'), 'social:Reddit'],
  [under('youtube.com youtu.be'), 'social:YouTube'],
  [under('pinterest.com pin.it'), 'social:Pinterest'],
  [under('tiktok.com'), 'social:TikTok'],
  [under('threads.net threads.com'), 'social:Threads'],
  [under('bsky.app'), 'social:Bluesky'],
  [under('discord.com discord.gg discordapp.com'), 'social:Discord'],
  [under('t.me telegram.org'), 'social:Telegram'],
  [under('whatsapp.com wa.me'), 'social:WhatsApp'],
  [under('slack.com'), 'social:Slack'],
  [under('news.ycombinator.com'), 'social:Hacker News'],
];

function fromTag(url: string): Source | undefined {
  const start = url.indexOf('?');
  if (start === -1 || !(url.includes('ref=', start) || url.includes('utm_source=', start))) return undefined;
  const params = new URLSearchParams(url.slice(start));
  const tag = (params.get('ref') || params.get('utm_source') || '').replace(/\p{Cc}/gu, '').trim();
  return tag ? `tagged:${[...tag].slice(0, longestName).join('')}` : undefined;
}

function fromAgent(agent: string): Source {
  const crawler = crawlers.find(([pattern]) => pattern.test(agent));
  return crawler ? `preview:${crawler[1]}` : direct;
}

function fromReferrer(referrer: string, ownOrigins: string[]): Source {
  const url = URL.parse(referrer);
  if (!url?.hostname) return direct;
  if (ownOrigins.includes(url.origin)) return 'service:Holdfast';
  const host = url.hostname.toLowerCase().replace(/^www\./, '');
  return platforms.find(([pattern]) => pattern.test(host))?.[1] ?? `site:${host.slice(-longestName)}`;
}

/** Where a request came from: a tag, else a link-preview crawler, else the referring host. Never its address or path. */
export function sourceClassifier(ownOrigins: string[]): (request: IncomingMessage) => Source {
  const agents = new LRUCache<string, Source>({ max: 500 });
  const referrers = new LRUCache<string, Source>({ max: 500 });
  const remember = (cache: LRUCache<string, Source>, text: string, source: Source) => {
    cache.set(text, source);
    return source;
  };
  return ({ url = '', headers: { 'user-agent': agent, referer } }) => {
    const source = fromTag(url) ?? (agent ? (agents.get(agent) ?? remember(agents, agent, fromAgent(agent))) : direct);
    if (source !== direct || !referer) return source;
    return referrers.get(referer) ?? remember(referrers, referer, fromReferrer(referer, ownOrigins));
  };
}

/** Anyone can invent a tag or a referrer, so those share one name once there are too many. The rest are a fixed set. */
export function overflowOf(source: Source): Source | undefined {
  if (source.startsWith('tagged:')) return 'tagged:(other)';
  return source.startsWith('site:') ? 'site:(other)' : undefined;
}
