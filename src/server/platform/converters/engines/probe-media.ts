import { runProgram } from '../../sandbox/index.js';
import { encrypted, unreadable } from '../conversion-error.js';
import { lastLine, type Task } from './engine.js';

export interface Stream {
  index: number;
  codec_type: string;
  codec_name?: string;
  profile?: string;
  codec_tag_string?: string;
  pix_fmt?: string;
  width?: number;
  height?: number;
  sample_aspect_ratio?: string;
  field_order?: string;
  color_space?: string;
  color_transfer?: string;
  color_primaries?: string;
  r_frame_rate?: string;
  avg_frame_rate?: string;
  bit_rate?: string;
  channels?: number;
  sample_fmt?: string;
  bits_per_raw_sample?: string;
  disposition?: { attached_pic?: number; default?: number };
  tags?: Record<string, string>;
  side_data_list?: { rotation?: number }[];
}

export interface Media {
  container: string;
  /** Zero where the file does not say, as in a browser's recording. */
  seconds: number;
  streams: Stream[];
  /** Whether it names a title, an artist or an album. */
  hasTags: boolean;
  /** The tracks that a player starts with. */
  video: Stream | undefined;
  audio: Stream | undefined;
  cover: Stream | undefined;
}

/** ffmpeg picks among these by the bytes. Among the formats left out are playlists, which name other files. */
const containers = 'mp3,wav,w64,aiff,caf,aac,ac3,eac3,amr,flac,wv,ape,ogg,mov,matroska,avi,asf,flv,mpeg,mpegts';

export const inputArguments = (input: string): string[] => [
  ...['-protocol_whitelist', 'file', '-format_whitelist', containers],
  ...['-i', input],
];

export const ffmpegErrorMessage = (stderr: string): string =>
  lastLine(stderr).replace(/^(\[[^\]]*\] |input\.\w+: )/, '');

export async function probeMedia({
  input,
  inputFormat,
  run,
}: Pick<Task, 'input' | 'inputFormat' | 'run'>): Promise<Media> {
  const args = ['-v', 'error', '-of', 'json', '-show_format', '-show_streams', ...inputArguments(input)];
  const { exitCode, stdout, stderr } = await runProgram('ffprobe', args, run);
  if (exitCode !== 0) {
    throw unreadable(
      inputFormat,
      /moov atom not found|End of file/.test(stderr) ? 'it is cut short, or of another format' : undefined,
    );
  }
  const { format, streams }: { format: { format_name: string; duration?: string; tags?: object }; streams: Stream[] } =
    JSON.parse(stdout);
  if (streams.some((stream) => /^(enc[av]|drm[si])$/.test(stream.codec_tag_string ?? ''))) throw encrypted('DRM');
  const mainTrack = (type: string) => {
    const tracks = streams.filter((stream) => stream.codec_type === type && !stream.disposition?.attached_pic);
    return tracks.find((stream) => stream.disposition?.default) ?? tracks[0];
  };
  return {
    container: format.format_name,
    seconds: Number(format.duration) || 0,
    streams,
    hasTags: Object.keys({ ...format.tags, ...mainTrack('audio')?.tags }).some((tag) =>
      /^(title|artist|album)$/i.test(tag),
    ),
    video: mainTrack('video'),
    audio: mainTrack('audio'),
    cover: streams.find((stream) => stream.disposition?.attached_pic),
  };
}
