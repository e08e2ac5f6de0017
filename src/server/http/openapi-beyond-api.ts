// What the OpenAPI document holds besides the management API: links, and the requests that webhooks receive.
import type { z } from 'zod';
import { linkParameters, streamParameters } from '../../contract/link-parameters.js';
import { webhookEvents } from '../../contract/webhook-events.js';
import { errorResponses, json, jsonSchema, type PathItems, parametersOf } from './openapi-parts.js';

const linkHeaders = {
  Range: 'One range of bytes.',
  'If-None-Match': 'An ETag. That of an original is the SHA-256 of its bytes.',
};

const linkRefusals = {
  400: 'A parameter is unknown, repeated or out of range.',
  403: 'The file is private and the token does not open it, or it holds malware.',
  404: 'There is no such file or revision.',
  415: 'The file is not of a kind that the parameters, or streams, work on.',
  416: 'The range lies beyond the end of the file.',
  422: 'The file is damaged, or beyond the limits of a render.',
  423: 'The revision has not passed its malware scan yet.',
  429: "A rate limit, the delivery allowance or the file's limit of variants is used up.",
  451: "The workspace's delivery policy blocks the visitor's country.",
  501: 'The server lacks the program that this needs.',
  503: 'Too many renders are waiting, or the video is still being prepared.',
};

export function deliveryPaths(deliveryUrl: string): PathItems {
  const link = (
    path: string,
    operationId: string,
    summary: string,
    description: string,
    query: z.ZodObject = linkParameters,
  ): PathItems => ({
    [path]: {
      get: {
        operationId,
        tags: ['links'],
        summary,
        description,
        servers: [{ url: deliveryUrl }],
        security: [],
        parameters: parametersOf(path, query, linkHeaders),
        responses: {
          200: { description: 'The file, or a variant of the image', content: { '*/*': {} } },
          206: { description: 'The range that was asked for', content: { '*/*': {} } },
          304: { description: 'Not modified' },
          ...errorResponses(linkRefusals),
        },
      },
    },
  });
  return {
    ...link('/a/{asset_id}', 'getFile', 'Get a file by its permanent link', 'It takes no API key. HEAD works too.'),
    ...link('/a/{asset_id}/{name}', 'getNamedFile', 'Get a file by a readable link', 'Any `name` serves the same.'),
    ...link(
      '/b/{slug}/{key}',
      'getFileByPath',
      'Get a file by its bucket and key',
      'The bucket needs the setting `path_delivery`. `key` may hold slashes.',
    ),
    ...link(
      '/v/{asset_id}/{name}',
      'getStream',
      'Stream a video',
      '`name` is `master.m3u8` for HLS, or `video.mp4`. The bucket needs the setting `video_streaming`.',
      streamParameters,
    ),
  };
}

const signatureHeaders = {
  'X-Service-Id': "The event's id.",
  'X-Service-Timestamp': 'When this attempt was sent, in Unix seconds. Refuse one more than five minutes off.',
  'X-Service-Signature': '`v1=` and the hex HMAC-SHA256 of `<timestamp>.<raw body>`, keyed with the whole secret.',
};

export const webhookRequests = (): PathItems =>
  Object.fromEntries(
    Object.entries(webhookEvents).map(([type, schema]): [string, PathItems[string]] => [
      type,
      {
        post: {
          operationId: type,
          tags: ['webhookEvents'],
          summary: schema.description ?? type,
          security: [],
          parameters: parametersOf('', undefined, signatureHeaders),
          requestBody: { required: true, content: json(jsonSchema(schema, 'output')) },
          responses: {
            '2XX': { description: 'Answer within 10 seconds. Anything else is tried again, five times in all.' },
          },
        },
      },
    ]),
  );
