export { capacity, defaultWorkers } from './capacity.js';
export { Channel } from './channel.js';
export { Processes } from './processes.js';
