import type { Rung } from './ladder.js';

export interface Variant extends Rung {
  /** The name of its playlist, and that playlist's text. */
  name: string;
  playlist: string;
  codecs: string;
}

const segmentsOf = (playlist: string) =>
  [...playlist.matchAll(/^#EXTINF:([\d.]+).*\n#EXT-X-BYTERANGE:(\d+)/gm)].map(([, seconds, bytes]) => ({
    seconds: Number(seconds),
    bits: 8 * Number(bytes),
  }));

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The RFC 6381 name of a file's H.264: its `avcC` box holds a version, then profile, constraints and level. */
export function codecsOf(head: Buffer, hasSound: boolean): string {
  const at = head.indexOf('avcC') + 5;
  return `avc1.${head.toString('hex', at, at + 3)}${hasSound ? ',mp4a.40.2' : ''}`;
}

function describe({ name, playlist, width, height, codecs }: Variant): string {
  const segments = segmentsOf(playlist);
  const average = sum(segments.map(({ bits }) => bits)) / sum(segments.map(({ seconds }) => seconds));
  // A last segment of a few frames is mostly its key frame, and says nothing of the rate.
  const peak = Math.max(average, ...segments.map(({ bits, seconds }) => bits / Math.max(1, seconds)));
  const rates = `BANDWIDTH=${Math.ceil(peak)},AVERAGE-BANDWIDTH=${Math.ceil(average)}`;
  return `#EXT-X-STREAM-INF:${rates},RESOLUTION=${width}x${height},CODECS="${codecs}"\n${name}\n`;
}

export function masterPlaylist(variants: Variant[]): string {
  const seconds = sum(segmentsOf(variants[0]?.playlist ?? '').map((segment) => segment.seconds));
  return `#EXTM3U\n#EXT-X-VERSION:7\n# seconds=${Math.ceil(seconds)}\n${variants.map(describe).join('')}`;
}

/** How long the video of a master playlist runs. */
export const secondsOfMaster = (playlist: string): number => Number(/^# seconds=(\d+)$/m.exec(playlist)?.[1] ?? 0);

/** Appends a query to every address in a playlist: a player does not pass its own on. */
export const withQuery = (playlist: string, query: string): string =>
  playlist.replace(/^(#EXT-X-MAP:URI="[^"]+|[^#\n].*)/gm, (address) => `${address}?${query}`);
