import type { Stream } from './probe-media.js';

const isStated = (value: string | undefined): value is string => !!value && !/^(unknown|reserved)/.test(value);

export const isHdr = ({ color_transfer }: Stream): boolean => /^(smpte2084|arib-std-b67)$/.test(color_transfer ?? '');
const isWideGamut = ({ color_primaries }: Stream): boolean => /^(bt2020|smpte43[12])$/.test(color_primaries ?? '');
const isInterlaced = ({ field_order }: Stream): boolean => /^(tt|bb|tb|bt)$/.test(field_order ?? '');

/** A pixel's width over its height. */
function pixelShape({ sample_aspect_ratio = '' }: Stream): number {
  const [width = 0, height = 0] = sample_aspect_ratio.split(':').map(Number);
  return width > 0 && height > 0 ? width / height : 1;
}

/** The size at which a player shows the picture. */
export function displaySize(video: Stream): { width: number; height: number } {
  const width = Math.round((video.width ?? 0) * pixelShape(video));
  const height = video.height ?? 0;
  const isOnItsSide = video.side_data_list?.some(({ rotation = 0 }) => Math.abs(rotation) % 180 === 90);
  return isOnItsSide ? { width: height, height: width } : { width, height };
}

/** Whether browsers show the stream as players do, so that it may be copied. */
export const needsNoFilters = (video: Stream): boolean => !isHdr(video) && !isInterlaced(video);

/** Players take unmarked HD for BT.709, where ffmpeg would take it for BT.601. */
function matrixOf({ color_space, width = 0, height = 0 }: Stream): string {
  if (!isStated(color_space)) return width >= 1280 || height > 576 ? 'bt709' : 'bt601';
  return color_space === 'bt709' ? 'bt709' : color_space.startsWith('bt2020') ? 'bt2020' : 'bt601';
}

/** To BT.709's primaries. HDR's reference white of 203 nits becomes white, and brighter light is squeezed in. */
function toStandardRange(video: Stream): string[] {
  const stated = (value: string | undefined, usual: string) => (isStated(value) ? value : usual);
  const source = [
    `tin=${stated(video.color_transfer, 'bt709')}`,
    `pin=${stated(video.color_primaries, 'bt2020')}`,
    `min=${stated(video.color_space, 'bt2020nc')}`,
  ].join(':');
  return [
    // zimg refuses subsampled pictures with an odd side.
    "crop='max(2,trunc(iw/2)*2)':'max(2,trunc(ih/2)*2)'",
    `zscale=${source}:t=linear:npl=203`,
    'format=gbrpf32le',
    'zscale=p=bt709',
    ...(isHdr(video) ? ['tonemap=mobius:param=0.7:desat=0'] : []),
    'zscale=t=bt709:m=bt709:r=tv',
    'format=yuv444p',
  ];
}

/**
 * Filters that give the picture as a player shows it, at `size`: progressive, in square pixels and in standard range.
 * The result is RGB, or 4:2:0 in BT.709, which an encoder must be told with `bt709Tags`.
 */
export function pictureFilters(
  video: Stream,
  pixels: 'yuv420p' | 'rgb24' | 'bgra' = 'yuv420p',
  { width, height } = displaySize(video),
): string[] {
  const isMapped = isHdr(video) || isWideGamut(video);
  const matrix = `in_color_matrix=${isMapped ? 'bt709' : matrixOf(video)}`;
  // 4:2:0 colour needs even sides.
  const side = (length: number) => (pixels === 'yuv420p' ? Math.max(2, length - (length % 2)) : Math.max(1, length));
  const scale = `scale=${side(width)}:${side(height)}:${matrix}:flags=bicubic+accurate_rnd+full_chroma_int`;
  return [
    ...(isInterlaced(video) ? ['yadif'] : []),
    ...(isMapped ? toStandardRange(video) : []),
    pixels === 'yuv420p' ? `${scale}:out_color_matrix=bt709:out_range=tv` : scale,
    'setsar=1',
    `format=${pixels}`,
  ];
}

export const bt709Tags = '-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv'.split(' ');
