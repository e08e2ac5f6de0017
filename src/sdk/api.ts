import { type ClientOptions, callRoute, placeholders, type UntypedOptions } from './request.js';
import type {
  Body,
  CallOptions,
  Field,
  IsOptional,
  Query,
  RawRoute,
  Request,
  Result,
  Route,
  RouteWith,
} from './routes.js';

type PathArguments<Path> = Path extends `${string}{${string}}${infer Rest}`
  ? [id: string | number, ...PathArguments<Rest>]
  : [];

type Options<Value> = IsOptional<Value> extends true ? [options?: Value] : [options: Value];
type InputThenOptions<Input, Rest> =
  IsOptional<Rest> extends false
    ? [input: Input, options: Rest]
    : IsOptional<Input> extends true
      ? [input?: Input, options?: Rest]
      : [input: Input, options?: Rest];

type Arguments<R extends Route> =
  R extends RouteWith<{ body: unknown }>
    ? InputThenOptions<Body<R>, CallOptions & Field<'query', Query<R>>>
    : R extends RouteWith<{ query: unknown }>
      ? InputThenOptions<Query<R>, CallOptions>
      : Options<CallOptions>;

/** A named method. It takes the path's parameters in order, then the body or else the query, then options. */
export interface Method<R extends Route> {
  (...args: [...PathArguments<R>, ...Arguments<R>]): Promise<Result<R>>;
  readonly route: R;
}

/** As `Method`, but the query is one of the options. */
export interface OptionsMethod<R extends Route> {
  (...args: [...PathArguments<R>, options?: CallOptions & Field<'query', Query<R>>]): Promise<Result<R>>;
  readonly route: R;
}

type BodyRoute = RouteWith<{ body: unknown }>;
type QueryRoute = Exclude<RouteWith<{ query: unknown }>, BodyRoute>;
type PlainRoute = Exclude<Route, BodyRoute | QueryRoute>;

/** Makes a route's named method. The compiler asks for `{raw: true}` where the answer is not JSON. */
type Binder<Routes extends Route> = <R extends Routes>(
  route: R,
  ...mode: R extends RawRoute ? [mode: { raw: true }] : []
) => Method<R>;

/** What a file of named methods is built from. Each binder takes only the routes that it suits. */
export interface Api {
  options: ClientOptions;
  request: Request;
  plain: Binder<PlainRoute>;
  query: Binder<QueryRoute>;
  body: Binder<BodyRoute>;
  /** For a route that gained a query after its method was released, whose options must stay where they were. */
  queryInOptions: <R extends QueryRoute>(route: R) => OptionsMethod<R>;
}

export function createApi(options: ClientOptions): Api {
  const binder = (input?: 'query' | 'body') => (route: string, mode?: { raw: true }) => {
    const names = [...route.matchAll(placeholders)].map((match) => match[1]);
    const method = (...args: unknown[]) => {
      const params = Object.fromEntries(names.map((name, index) => [name, args[index]]));
      const rest = args.slice(names.length);
      const given = input && { [input]: rest.shift() ?? {} };
      return callRoute(options, route, { ...(rest[0] as CallOptions), ...mode, ...given, params });
    };
    return Object.assign(method, { route });
  };
  const request = (route: string, given?: UntypedOptions) => callRoute(options, route, given);
  const binders = { plain: binder(), query: binder('query'), body: binder('body'), queryInOptions: binder() };
  return { options, request, ...binders } as unknown as Api;
}
