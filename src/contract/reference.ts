import { z } from 'zod';
import { access } from './access.js';
import { operation } from './operation.js';

export const referenceOperations = {
  getOpenApi: operation({
    method: 'GET',
    path: '/api/openapi.json',
    summary: 'This API as an OpenAPI 3.1 document',
    access: access.public,
    response: z.looseObject({ openapi: z.string() }),
  }),
};
