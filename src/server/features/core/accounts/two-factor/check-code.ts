import { ApiError } from '../../../../http/errors.js';
import { retryHeaders } from '../../../../http/rate-limit.js';
import { day, minute, second } from '../../../../platform/clock.js';
import { lockRows, type Tx } from '../../../../platform/db/index.js';
import type { Services } from '../../../feature.js';
import { spendRecoveryCode } from './recovery-codes.js';
import { normalizeCode, stepOf } from './totp.js';

const triesInARow = 5;

interface Attempt {
  userId: string;
  code: string | null | undefined;
  /** Of a refusal: 401 on the way in, 422 for someone who is signed in and stays so. */
  status: 401 | 422;
}

/** Locks the account, so that its codes are checked one at a time, and reads its authenticator. */
export async function lockAuthenticator(tx: Tx, userId: string) {
  await lockRows(tx, tx.selectFrom('users').select('id').where('id', '=', userId)).execute();
  return tx.selectFrom('authenticators').selectAll().where('user_id', '=', userId).executeTakeFirst();
}

export const wrongCode = (status: number, message = 'That code is not right'): ApiError =>
  new ApiError(status, { code: 'invalid_two_factor_code', message });

/** Each pause is twice the one before, so that a patient guesser gets five tries a day. */
const pauseAfter = (failures: number): number =>
  failures % triesInARow === 0 ? Math.min(5 * minute * 2 ** (failures / triesInARow - 1), day) : 0;

function pausedError(resetAt: number, now: number): ApiError {
  const retryAfter = Math.ceil((resetAt - now) / second);
  const minutes = Math.ceil((resetAt - now) / minute);
  const message = `Too many wrong codes. Use a recovery code, or wait ${minutes} minute${minutes === 1 ? '' : 's'}.`;
  const headers = retryHeaders({ limit: triesInARow, remaining: 0, resetAt, resetIn: retryAfter });
  return new ApiError(429, { code: 'two_factor_attempt_limit_exceeded', message, retryAfter }, headers);
}

/** Uses up the code, or resolves with why it is refused. An account without two-factor sign-in needs none. */
async function spendCode(
  { clock, secrets }: Services,
  tx: Tx,
  { userId, code, status }: Attempt,
): Promise<ApiError | undefined> {
  const row = await lockAuthenticator(tx, userId);
  if (!row || row.enabled_at === null) return undefined;
  const typed = normalizeCode(code ?? '');
  if (typed === '') {
    const message = 'Enter the code from your authenticator app, or a recovery code';
    return new ApiError(status, { code: 'two_factor_code_required', message });
  }
  const now = clock.now();
  const authenticator = tx.updateTable('authenticators').where('user_id', '=', userId);

  // Recovery codes cannot be guessed, so they work during a pause: a guesser must not be able to shut the owner out.
  if (!/^\d{6}$/.test(typed)) {
    if (!(await spendRecoveryCode(tx, userId, typed)))
      return wrongCode(status, 'That code is not right, or was used before');
    await authenticator.set({ failures: 0, locked_until: 0 }).execute();
    return undefined;
  }

  if (row.locked_until > now) return pausedError(row.locked_until, now);
  const step = stepOf(secrets.decrypt(row.sealed_secret), typed, now);
  if (step === undefined) {
    const failures = row.failures + 1;
    const pause = pauseAfter(failures);
    await authenticator.set({ failures, locked_until: pause && now + pause }).execute();
    return wrongCode(status);
  }
  if (step <= row.last_step) return wrongCode(status, 'That code has been used. Wait for the next one.');
  await authenticator.set({ last_step: step, failures: 0 }).execute();
  return undefined;
}

/** Runs `work` with the account locked, once its second factor holds. If `work` throws, the code is not used up. */
export async function writeWithCode<Result>(
  services: Services,
  attempt: Attempt,
  work: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  const outcome = await services.db.write(async (tx) => (await spendCode(services, tx, attempt)) ?? work(tx));
  // Thrown after the transaction, which must keep the count of failures.
  if (outcome instanceof ApiError) throw outcome;
  return outcome;
}
