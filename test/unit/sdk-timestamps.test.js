import { expect, test } from 'vitest';
import { z } from 'zod';
import { timestamp } from '../../dist/contract/common.js';
import * as groups from '../../dist/contract/operations.js';
import { markTimestampsAsUtc } from '../../dist/sdk/timestamps.js';

test('the SDK knows every field in which the API answers with a timestamp', () => {
  const { pattern } = z.toJSONSchema(timestamp);
  const names = new Set();
  const collect = (name, schema) => {
    const isTimestamp = [schema, ...(schema?.anyOf ?? [])].some((option) => option?.pattern === pattern);
    if (isTimestamp && !/^\d+$/.test(name)) names.add(name);
    return schema;
  };
  for (const { response } of Object.values(groups).flatMap(Object.values)) {
    if (response instanceof z.ZodType) JSON.stringify(z.toJSONSchema(response, { unrepresentable: 'any' }), collect);
  }
  expect([...names]).toEqual(expect.arrayContaining(['createdAt', 'revokedAt', 'at']));
  const unmarked = (name) => !markTimestampsAsUtc({ [name]: '2030-01-02T03:04:05' })[name].endsWith('Z');
  expect([...names].filter(unmarked)).toEqual([]);
});
