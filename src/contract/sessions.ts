import { z } from 'zod';
import { access } from './access.js';
import { flag, id, items, timestamp } from './common.js';
import { operation } from './operation.js';

export const session = z.object({
  id,
  isCurrent: z.boolean(),
  method: z.enum(['password', 'sso']),
  address: z.string().nullable().describe('The IP address at `lastUsedAt`'),
  userAgent: z.string().nullable(),
  createdAt: timestamp,
  lastUsedAt: timestamp.describe('Moves at most every five minutes'),
  expiresAt: timestamp,
});
export type Session = z.output<typeof session>;

const description = 'A session from single sign-on reaches only those that came through the same workspace.';

export const sessionOperations = {
  listSessions: operation({
    method: 'GET',
    path: '/api/auth/sessions',
    summary: 'List where you are signed in: this session, then the newest',
    description,
    access: access.person,
    scope: 'assets:read',
    cost: 'read',
    response: items(session),
  }),
  endOtherSessions: operation({
    method: 'DELETE',
    path: '/api/auth/sessions',
    summary: 'End all your sessions but this one',
    description,
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    response: z.object({ ended: z.int().describe('How many') }),
  }),
  endSession: operation({
    method: 'DELETE',
    path: '/api/auth/sessions/{session_id}',
    summary: 'End one of your sessions',
    description,
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    response: flag('signedOut'),
    errors: { 404: 'You have no such session.' },
  }),
};
