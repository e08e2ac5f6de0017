// Types only: nothing of zod or of the contract's schemas reaches a bundle.
import type { z } from 'zod';
import type { Operation, ParamsOf, ResponseOf } from '../contract/operation.js';
import type * as groups from '../contract/operations.js';
import type { RetryPolicy } from './retry.js';

type Groups = typeof groups;
type AnyOperation = { [Group in keyof Groups]: Groups[Group][keyof Groups[Group]] }[keyof Groups];
type Operations = { [Op in AnyOperation as `${Op['method']} ${Op['path']}`]: Op };

/** A method and a path, such as `GET /api/assets/{bucket_id}`. */
export type Route = keyof Operations;
type OperationAt<R extends Route> = Extract<Operations[R], Operation>;

/** The routes whose operations have the given shape. */
export type RouteWith<Shape> = { [R in Route]: Operations[R] extends Shape ? R : never }[Route];
/** Downloads, event streams and redirects, whose answer is not JSON. */
export type RawRoute = RouteWith<{ produces: string } | { status: 302 | 303 | 307 }>;

export type Bytes = Blob | ArrayBuffer | Uint8Array;

export type Params<R extends Route> = Record<keyof ParamsOf<OperationAt<R>>, string | number>;
export type Query<R extends Route> = Operations[R] extends { query: infer S extends z.ZodType }
  ? z.input<S>
  : undefined;
export type Body<R extends Route> = Operations[R] extends { body: 'bytes' }
  ? Bytes
  : Operations[R] extends { body: infer S extends z.ZodType }
    ? z.input<S>
    : undefined;
export type Result<R extends Route> = R extends RawRoute ? Response : ResponseOf<OperationAt<R>>;

export interface CallOptions {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  retry?: Partial<RetryPolicy>;
}

/** Whether a value may be left out: it can be undefined, or none of its fields is required. */
export type IsOptional<Value> = undefined extends Value ? true : Record<never, never> extends Value ? true : false;
export type Field<Name extends string, Value> =
  IsOptional<Value> extends true ? { [Key in Name]?: Value } : { [Key in Name]: Value };

export type RequestOptions<R extends Route> = CallOptions &
  Field<'params', Params<R>> &
  Field<'query', Query<R>> &
  Field<'body', Body<R>> &
  (R extends RawRoute ? { raw: true } : { raw?: false });

/** Calls any route. One that does not answer JSON takes `raw: true` and gives the `Response`. */
export type Request = <R extends Route>(
  route: R,
  ...options: IsOptional<RequestOptions<R>> extends true ? [options?: RequestOptions<R>] : [options: RequestOptions<R>]
) => Promise<Result<R>>;
