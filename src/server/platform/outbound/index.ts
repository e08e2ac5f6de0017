export { type Cookies, Outbound, type OutboundOptions } from './outbound.js';
export type { OutboundResponse } from './response.js';
export { OutboundError } from './rules.js';
