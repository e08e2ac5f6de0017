import { runProgram } from '../../sandbox/index.js';
import { encrypted, unreadable } from '../conversion-error.js';
import { lastLine, type Task } from './engine.js';

export interface Stream {
  index: number;
  codec_type: string;
  codec_name?: string;
  codec_tag_string?: string;
  pix_fmt?: string;
  width?: number;
  height?: number;
  channels?: number;
  disposition?: { attached_pic?: number };
  side_data_list?: { rotation?: number }[];
}

export interface Media {
  container: string;
  /** Zero where the file does not say, as in a browser's recording. */
  seconds: number;
  video: Stream | undefined;
  audio: Stream | undefined;
}

/** Among the formats left out are playlists, which name other files. */
export const inputArguments = (input: string): string[] => [
  ...['-protocol_whitelist', 'file', '-format_whitelist', 'mp3,wav,aac,flac,ogg,mov,matroska,avi'],
  ...['-i', input],
];

export const ffmpegErrorMessage = (stderr: string): string =>
  lastLine(stderr).replace(/^(\[[^\]]*\] |input\.\w+: )/, '');

export async function probeMedia({ input, inputFormat, run }: Task): Promise<Media> {
  const args = ['-v', 'error', '-of', 'json', '-show_format', '-show_streams', ...inputArguments(input)];
  const { exitCode, stdout, stderr } = await runProgram('ffprobe', args, run);
  if (exitCode !== 0) {
    throw unreadable(
      inputFormat,
      /moov atom not found|End of file/.test(stderr) ? 'it is cut short, or of another format' : undefined,
    );
  }
  const { format, streams }: { format: { format_name: string; duration?: string }; streams: Stream[] } =
    JSON.parse(stdout);
  if (streams.some((stream) => /^(enc[av]|drm[si])$/.test(stream.codec_tag_string ?? ''))) throw encrypted('DRM');
  return {
    container: format.format_name,
    seconds: Number(format.duration) || 0,
    video: streams.find((stream) => stream.codec_type === 'video' && !stream.disposition?.attached_pic),
    audio: streams.find((stream) => stream.codec_type === 'audio'),
  };
}
