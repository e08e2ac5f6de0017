export { parseTimestamp } from '../contract/time.js';
export { type Client, createClient } from './client.js';
export { ApiError, HoldfastError, NetworkError } from './errors.js';
export { paginate } from './paging.js';
export type { ClientOptions } from './request.js';
export type { RetryPolicy } from './retry.js';
export type { Body, CallOptions, Query, RequestOptions, Result, Route } from './routes.js';
