export { examineRecording, extractFrame, maxFramedVideoBytes } from './frame.js';
export { isVideo, VideoError } from './open-video.js';
export { secondsOfMaster, withQuery } from './playlists.js';
export { masterName, mp4Name, playlistType, prepareStreams } from './streams.js';
