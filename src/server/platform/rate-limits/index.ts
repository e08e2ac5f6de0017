export { ClientResolver } from './client-resolver.js';
export { type Rate, RateLimiter, type RateRule } from './rate-limiter.js';
