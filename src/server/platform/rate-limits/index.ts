export { Clients } from './clients.js';
export { type Rate, RateLimiter, type RateRule } from './rate-limiter.js';
