import { hash, verify } from '@node-rs/argon2';

// The same password arrives composed from one keyboard and decomposed from another.
const normalize = (password: string): string => password.normalize('NFKC');

/** Argon2id with 19 MiB and two passes. The parameters travel in the hash, so they can rise later. */
export const hashPassword = (password: string): Promise<string> =>
  hash(normalize(password), { memoryCost: 19_456, timeCost: 2, parallelism: 1 });

/** Without a stored hash it does the same work and says no, so that timing does not reveal who has an account. */
export async function verifyPassword(stored: string | null | undefined, password: string): Promise<boolean> {
  if (stored) return verify(stored, normalize(password));
  await hashPassword(password);
  return false;
}
