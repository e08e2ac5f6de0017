// Every group of named methods, one a line. The export's name is the client's property.
export { buckets } from './resources/buckets.js';
export { revisions } from './resources/revisions.js';
