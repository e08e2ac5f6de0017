import type { z } from 'zod';
import type { Access, Scope } from './access.js';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/**
 * The rate limits that a call counts against. An `expensive` call is a write that also counts against a key's limits on
 * expensive operations, and a `download` is a read that also counts against a person's limit on deliveries.
 */
export type Cost = 'read' | 'download' | 'write' | 'expensive';

export const isWrite = (cost: Cost): boolean => cost === 'write' || cost === 'expensive';

/** One route of the management API. It drives validation, access checks, OpenAPI and the SDK's types. */
export type Operation = PublicOperation | GuardedOperation;

export interface PublicOperation extends OperationShape {
  readonly access: Extract<Access, { kind: 'public' }>;
}

export interface GuardedOperation extends OperationShape {
  readonly access: Exclude<Access, { kind: 'public' }>;
  /** What an API key needs. Where keys may not call, it is only named in their refusal. */
  readonly scope: Scope;
  readonly cost: Cost;
}

export const isGuarded = (operation: Operation): operation is GuardedOperation => operation.access.kind !== 'public';

interface OperationShape {
  readonly method: Method;
  /** With `{name}` placeholders, which reach the handler as strings. */
  readonly path: string;
  readonly summary: string;
  readonly description?: string;
  /** Answers any site's CORS preflight. The handler decides whether a site may read the real answer. */
  readonly crossOrigin?: true;
  readonly query?: z.ZodObject;
  /** `'bytes'` hands the handler the unread request stream. */
  readonly body?: z.ZodType | 'bytes';
  /** For a JSON body that may be larger than the usual 1 MiB. */
  readonly maxBodyBytes?: number;
  /** Request headers that the route reads, each with its meaning. */
  readonly headers?: Readonly<Record<string, string>>;
  /** The status of a success; 200 unless given. */
  readonly status?: number;
  /** The JSON of a success. Absent for 204, redirects and streams. */
  readonly response?: z.ZodType;
  /** The media type of a success that is not JSON. */
  readonly produces?: string;
  /** The route's own refusals by status, beyond those of validation, access and rate limits. */
  readonly errors?: Readonly<Record<number, string>>;
}

export function operation<const Op extends Operation>(definition: Op): Op {
  return definition;
}

type ParamNames<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;

export type ParamsOf<Op extends Operation> = Record<ParamNames<Op['path']>, string>;
export type ResponseOf<Op extends Operation> = Op extends { response: infer S extends z.ZodType }
  ? z.output<S>
  : undefined;
