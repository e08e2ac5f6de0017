export { extractFrame, maxFramedVideoBytes } from './frame.js';
export { isVideo, VideoError } from './open-video.js';
