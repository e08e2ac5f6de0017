import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { operation } from './operation.js';

export const email = z
  .string()
  .trim()
  .max(254)
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'must be an email address');
export const password = z.string().min(8).max(1024);

export const user = z.object({
  id,
  email: z.string(),
  name: z.string(),
  avatarUrl: z.string().nullable(),
  isOperator: z.boolean(),
});
export type User = z.output<typeof user>;

export const signIn = z.object({ accessToken: z.string(), expiresAt: timestamp, user });
export type SignIn = z.output<typeof signIn>;

export const accountOperations = {
  login: operation({
    method: 'POST',
    path: '/api/auth/login',
    summary: 'Sign in with a password',
    access: access.public,
    body: z.object({ email: z.string().max(254), password: z.string().max(1024) }),
    response: signIn,
    errors: { 401: 'The address or the password is wrong.' },
  }),
};
