import type { IncomingMessage, ServerResponse } from 'node:http';
import type { z } from 'zod';
import type { Operation, ParamsOf, ResponseOf } from '../../contract/operation.js';
import type { Caller, CallerFor } from './caller.js';

export interface RouteInput<Op extends Operation> {
  caller: CallerFor<Op['access']>;
  params: ParamsOf<Op>;
  query: Op extends { query: infer S extends z.ZodType } ? z.output<S> : undefined;
  body: Op extends { body: 'bytes' }
    ? AsyncIterable<Buffer>
    : Op extends { body: infer S extends z.ZodType }
      ? z.output<S>
      : undefined;
  /** By its lower-case name. */
  header(name: string): string | undefined;
  request: IncomingMessage;
  /** For extra headers, and for routes that stream or redirect, which write the answer themselves. */
  response: ServerResponse;
}

export interface Route {
  operation: Operation;
  handle(input: never): Promise<unknown>;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a route without a JSON answer simply returns nothing
type Answer<Op extends Operation> = ResponseOf<Op> extends undefined ? void : ResponseOf<Op>;

export function route<Op extends Operation>(
  operation: Op,
  handle: (input: RouteInput<Op>) => Promise<Answer<Op>>,
): Route {
  return { operation, handle };
}

/** Enforces an operation's access declaration and says who is calling. */
export type Authorize = (operation: Operation, request: IncomingMessage, response: ServerResponse) => Promise<Caller>;

export type Origin = 'base' | 'delivery' | 's3';

/** A plain `node:http` handler for every path under a prefix. The longest prefix wins; errors become JSON. */
export interface Mount {
  origin: Origin;
  prefix: string;
  /** A request that it turns down goes to the mount with the next shorter prefix. */
  accepts?(request: IncomingMessage): boolean;
  /** Served whatever the node's roles, which otherwise decide by origin. */
  everyRole?: true;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void> | void;
}
