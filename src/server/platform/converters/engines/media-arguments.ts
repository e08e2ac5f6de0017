import type { ConversionOptions } from '../../../../contract/conversions.js';
import type { Media, Stream } from './probe-media.js';

const words = (text: string): string[] => text.split(' ');

/** Maps a quality of 1 to 100 onto an encoder's own scale. */
const between = (worst: number, best: number, quality: number): number =>
  Math.round(worst + ((best - worst) * quality) / 100);

export function audioArguments(
  format: string,
  { channels = 2 }: Stream,
  { quality = 70 }: ConversionOptions,
): string[] {
  const bitRate = (least: number, most: number) => `-b:a ${between(least, most, quality) * channels}k`;
  const aac = `-c:a aac ${bitRate(24, 128)}`;
  const encoders: Record<string, string> = {
    mp3: `-c:a libmp3lame -q:a ${between(9, 0, quality)}`,
    wav: '-c:a pcm_s16le -rf64 auto',
    aac,
    m4a: aac,
    flac: '-c:a flac',
    ogg: `-c:a libvorbis -q:a ${between(0, 8, quality)}`,
    // The encoder refuses the side-channel layout of most surround tracks.
    opus: `-c:a libopus ${bitRate(12, 90)} -af aformat=channel_layouts=7.1|5.1|stereo|mono`,
  };
  return words(encoders[format] ?? '');
}

/** Fits the picture inside the box that was asked for. H.264 and 4:2:0 colour need even sides. */
function frameFilters({ width, height, fps }: ConversionOptions): string {
  const fit = `scale=${width ?? -1}:${height ?? -1}${width && height ? ':force_original_aspect_ratio=decrease' : ''}`;
  return [fps && `fps=${fps}`, (width || height) && fit].filter(Boolean).join(',');
}

const evenSides = "scale='max(2,trunc(iw/2)*2)':'max(2,trunc(ih/2)*2)'";

/** A GIF is small and slow unless told otherwise, since it hardly compresses. */
export function gifFilters(options: ConversionOptions): string {
  const filters = frameFilters({ fps: 12, ...options });
  return options.width || options.height ? filters : `${filters},scale='min(480,iw)':-1`;
}

/** H.264 that any player takes moves between these containers as it is: at once, and without loss. */
function canCopy(format: string, { container }: Media, video: Stream, options: ConversionOptions): boolean {
  const isRotated = video.side_data_list?.some(({ rotation }) => rotation);
  const isPlayable = video.codec_name === 'h264' && video.pix_fmt === 'yuv420p' && container !== 'avi';
  return isPlayable && !isRotated && Object.keys(options).length === 0 && ['mp4', 'mov', 'mkv'].includes(format);
}

export function videoArguments(format: string, media: Media, video: Stream, options: ConversionOptions): string[] {
  const { quality = 70, effort = 'balanced' } = options;
  const preset = { fast: 'superfast', balanced: 'veryfast', maximum: 'slow' }[effort];
  const speed = { fast: 'realtime -cpu-used 8', balanced: 'good -cpu-used 5', maximum: 'good -cpu-used 1' }[effort];
  const encoders: Record<string, string> = {
    webm: `-c:v libvpx-vp9 -b:v 0 -crf ${between(58, 20, quality)} -row-mt 1 -deadline ${speed}`,
    avi: `-c:v mpeg4 -vtag xvid -q:v ${between(12, 1, quality)}`,
  };
  const encoder = encoders[format] ?? `-c:v libx264 -crf ${between(40, 15, quality)} -preset ${preset}`;
  const filters = [frameFilters(options), evenSides, 'format=yuv420p'].filter(Boolean).join(',');
  const isCopied = canCopy(format, media, video, options);
  const { audio } = media;
  const sound = (stream: Stream) =>
    isCopied && stream.codec_name === 'aac'
      ? ['-c:a', 'copy']
      : audioArguments({ webm: 'opus', avi: 'mp3' }[format] ?? 'aac', stream, {});
  return [
    ...['-map', `0:${video.index}`, ...(isCopied ? ['-c:v', 'copy'] : ['-vf', filters, ...words(encoder)])],
    ...(audio ? ['-map', `0:${audio.index}`, ...sound(audio)] : []),
  ];
}
