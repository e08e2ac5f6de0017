import type { ConversionOptions } from '../../../../contract/conversions.js';
import type { Media, Stream } from './probe-media.js';
import { bt709Tags, displaySize, needsNoFilters, pictureFilters } from './video-filters.js';

const words = (text: string): string[] => text.split(' ');

/** Maps a quality of 1 to 100 onto an encoder's own scale. */
const between = (worst: number, best: number, quality: number): number =>
  Math.round(worst + ((best - worst) * quality) / 100);

/** The samples of a lossless source keep their depth. Lossy ones decode to floats, but hold no more than 16 bits do. */
function pcmFor({ codec_name = '', sample_fmt = '', bits_per_raw_sample }: Stream): string {
  if (codec_name.startsWith('pcm_f')) return 'pcm_f32le';
  if (!sample_fmt.startsWith('s32')) return 'pcm_s16le';
  return Number(bits_per_raw_sample) <= 24 ? 'pcm_s24le' : 'pcm_s32le';
}

export function audioArguments(format: string, audio: Stream, { quality = 70 }: ConversionOptions): string[] {
  const { channels = 2 } = audio;
  const bitRate = (least: number, most: number) => `-b:a ${between(least, most, quality) * channels}k`;
  const aac = `-c:a aac ${bitRate(24, 128)}`;
  const encoders: Record<string, string> = {
    mp3: `-c:a libmp3lame -q:a ${between(9, 0, quality)}`,
    wav: `-c:a ${pcmFor(audio)} -rf64 auto`,
    aac,
    m4a: aac,
    flac: '-c:a flac',
    ogg: `-c:a libvorbis -q:a ${between(0, 8, quality)}`,
    // The encoder refuses the side-channel layout of most surround tracks.
    opus: `-c:a libopus ${bitRate(12, 90)} -af aformat=channel_layouts=7.1|5.1|stereo|mono`,
  };
  return words(encoders[format] ?? '');
}

/** Fits the picture inside the box that was asked for. */
export function fittedSize(video: Stream, box: ConversionOptions): { width: number; height: number } {
  const { width, height } = displaySize(video);
  const asked = Math.min((box.width ?? Infinity) / width, (box.height ?? Infinity) / height);
  // Wide pixels may not make a picture much larger than the one that the limits were checked on.
  const stored = (video.width ?? 0) * (video.height ?? 0);
  const scale = Number.isFinite(asked) ? asked : Math.min(1, Math.sqrt((2 * stored) / (width * height)));
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

/** A GIF is small and slow unless told otherwise, since it hardly compresses. */
export function gifFilters(video: Stream, options: ConversionOptions): string {
  const box = options.width || options.height ? options : { width: Math.min(480, fittedSize(video, {}).width) };
  return [`fps=${options.fps ?? 12}`, ...pictureFilters(video, 'bgra', fittedSize(video, box))].join(',');
}

/** AVI needs a steady rate, and a browser's recording states its clock of 1000 a second in place of one. */
function steadyRate({ r_frame_rate = '' }: Stream): string {
  const [frames = 0, seconds = 1] = r_frame_rate.split('/').map(Number);
  return frames > 0 && frames / seconds <= 240 ? r_frame_rate : '30';
}

/** H.264 that any player takes moves between these containers as it is: at once, and without loss. */
function canCopy(format: string, { container }: Media, video: Stream, options: ConversionOptions): boolean {
  const isRotated = video.side_data_list?.some(({ rotation }) => rotation);
  const isPlayable = video.codec_name === 'h264' && video.pix_fmt === 'yuv420p' && container !== 'avi';
  const isChanged = options.width ?? options.height ?? options.quality ?? options.fps ?? options.effort;
  return isPlayable && needsNoFilters(video) && !isRotated && !isChanged && ['mp4', 'mov', 'mkv'].includes(format);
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
  const rate = options.fps ?? (format === 'avi' ? steadyRate(video) : undefined);
  const filters = [...pictureFilters(video, 'yuv420p', fittedSize(video, options)), ...(rate ? [`fps=${rate}`] : [])];
  // Frames keep their own times. Otherwise ffmpeg repeats them to fill the stated rate.
  const encoding = ['-filter:v:0', filters.join(','), '-vsync', 'vfr', ...words(encoder), ...bt709Tags];
  const isCopied = canCopy(format, media, video, options);
  const { audio } = media;
  const sound = (stream: Stream) =>
    isCopied && stream.codec_name === 'aac'
      ? ['-c:a', 'copy']
      : audioArguments({ webm: 'opus', avi: 'mp3' }[format] ?? 'aac', stream, {});
  return [
    ...['-map', `0:${video.index}`, ...(isCopied ? ['-c:v', 'copy'] : encoding)],
    ...(audio ? ['-map', `0:${audio.index}`, ...sound(audio)] : []),
  ];
}
