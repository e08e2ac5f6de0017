import { pluralize } from '../wording.js';
import type { Task } from './engine.js';
import type { Media } from './probe-media.js';
import { isHdr } from './video-filters.js';

/** Warns of the tracks, channels and range that the output will lack. */
export function warnOfLosses({ outputFormat, warn }: Task, media: Media, keepsVideo: boolean): void {
  const { streams, video, audio } = media;
  const others = (type: string) =>
    streams.filter(
      (each) => each.codec_type === type && each !== video && each !== audio && !each.disposition?.attached_pic,
    );
  const kinds = keepsVideo ? ['video', 'audio', 'subtitle'] : ['audio'];
  const lost = kinds
    .filter((kind) => others(kind).length > 0)
    .map((kind) => pluralize(others(kind).length, `${kind} track`));
  if (lost.length > 0) warn('content_left_out', `Only the main tracks were kept. Left out: ${lost.join(', ')}.`);
  if (outputFormat === 'gif' && audio) warn('content_left_out', 'A GIF has no sound.');
  if ((outputFormat === 'mp3' || outputFormat === 'avi') && (audio?.channels ?? 0) > 2) {
    warn('approximated', `MP3 has two channels, so ${audio?.channels} were mixed down to stereo.`);
  }
  if (!keepsVideo || !video) return;
  if (isHdr(video)) warn('approximated', 'HDR was mapped to the standard range of brightness.');
  const hasAlpha = /^(yuva|gbrap|argb|rgba)/.test(video.pix_fmt ?? '') && outputFormat !== 'gif';
  if (hasAlpha || (video.tags?.alpha_mode ?? video.tags?.ALPHA_MODE) === '1') {
    warn('content_left_out', 'The transparency of the video was left out.');
  }
}
