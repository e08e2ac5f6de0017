import { createApi } from './api.js';
import type { ClientOptions } from './request.js';
import * as resources from './resources.js';
import type { Request } from './routes.js';
import { type UploadMethods, uploadMethods } from './uploads/methods.js';

type Resources = { [Name in keyof typeof resources]: ReturnType<(typeof resources)[Name]> };

export interface Client extends Resources, UploadMethods {
  request: Request;
}

export function createClient(options: ClientOptions): Client {
  if (typeof options?.baseUrl !== 'string') throw new TypeError('createClient needs a baseUrl');
  const api = createApi(options);
  const named = Object.fromEntries(Object.entries(resources).map(([name, resource]) => [name, resource(api)]));
  return { ...(named as Resources), ...uploadMethods(api), request: api.request };
}
