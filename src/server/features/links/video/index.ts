import type { Feature, Services } from '../../feature.js';
import { registerProducer } from '../renditions/index.js';
import { streamProducer } from './prepare.js';
import { queueBucket, queueVideos } from './queue-videos.js';

export { forgetFailure, requestStreams, streamFileOf } from './streams.js';

export function video(services: Services): Feature {
  registerProducer(services, streamProducer(services));
  return { jobs: [queueBucket(services)], listeners: queueVideos(services) };
}
