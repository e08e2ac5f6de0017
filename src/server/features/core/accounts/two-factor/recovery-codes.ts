import { randomInt } from 'node:crypto';
import { hashToken } from '../../../../platform/crypto/tokens.js';
import type { Tx } from '../../../../platform/db/index.js';
import { normalizeCode } from './totp.js';

/** Without the signs that look alike on paper. */
const alphabet = 'abcdefghjkmnpqrstuvwxyz23456789';
const codesEach = 10;

const newGroup = () => Array.from({ length: 4 }, () => alphabet[randomInt(alphabet.length)]).join('');

/** Sixteen signs hold 79 bits, which is too many to guess and enough for a fast hash. */
const newCode = () => Array.from({ length: 4 }, newGroup).join('-');

const hashOf = (userId: string, code: string) => hashToken(userId + normalizeCode(code));

/** Earlier codes stop working. */
export async function issueRecoveryCodes(tx: Tx, userId: string): Promise<string[]> {
  const codes = Array.from({ length: codesEach }, newCode);
  await tx.deleteFrom('recovery_codes').where('user_id', '=', userId).execute();
  await tx
    .insertInto('recovery_codes')
    .values(codes.map((code) => ({ user_id: userId, code_hash: hashOf(userId, code) })))
    .execute();
  return codes;
}

/** False if the code is not one of the account's, or was used. */
export async function spendRecoveryCode(tx: Tx, userId: string, code: string): Promise<boolean> {
  const spent = tx
    .deleteFrom('recovery_codes')
    .where('user_id', '=', userId)
    .where('code_hash', '=', hashOf(userId, code));
  return (await spent.executeTakeFirst()).numDeletedRows > 0n;
}
