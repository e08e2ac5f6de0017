import type { IncomingMessage } from 'node:http';
import pLimit, { type LimitFunction } from 'p-limit';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { hour, minute, second } from '../../../platform/clock.js';
import { hashPassword, verifyPassword } from '../../../platform/crypto/passwords.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import { perServer, type Services } from '../../feature.js';

const tokenLife = hour;

interface Guarded {
  id: string;
  password_hash: string | null;
}

/** Null stays null. Hashing is slow, so call this before the transaction. */
export async function hashPagePassword(password: string | null): Promise<string | null> {
  if (password === null) return null;
  const { length } = [...password];
  return length >= 8 && length <= 128 ? hashPassword(password) : fail(422, 'password must be 8 to 128 characters');
}

/** The hash is salted, so setting any password, even the same one, ends the tokens. */
const claimOf = ({ id, password_hash }: Guarded, until: string): string => `${id} ${password_hash} ${until}`;

const queues = perServer(() => new Map<string, LimitFunction>());

/** One try at a time for each subject, so that right passwords sent together do not use up the limit. */
async function inTurn(services: Services, subject: string, attempt: () => Promise<void>): Promise<void> {
  const queue = queues(services).get(subject) ?? pLimit(1);
  queues(services).set(subject, queue);
  await queue(() =>
    attempt().finally(() => {
      if (queue.pendingCount === 0) queues(services).delete(subject);
    }),
  );
}

/** Exchanges the password of a public page for an access token, and checks such tokens. */
export class PasswordGate {
  readonly #purpose: string;
  readonly #wrongPerClient: RateRule;
  /** For guesses from many addresses. One address cannot reach it, and so cannot lock others out. */
  readonly #wrongGuesses: RateRule;

  constructor(kind: 'collection' | 'share') {
    this.#purpose = `${kind}-access`;
    this.#wrongPerClient = { name: `${kind}-unlock`, limit: 20, window: 10 * minute };
    this.#wrongGuesses = { name: `${kind}-wrong-password`, limit: 1000, window: hour };
  }

  accepts({ secrets, clock }: Services, page: Guarded, token = ''): boolean {
    const [, until = '', signature = ''] = /^(\d+)\.([\w-]+)$/.exec(token) ?? [];
    return Number(until) > clock.now() && secrets.verify(this.#purpose, claimOf(page, until), signature);
  }

  async unlock(
    services: Services,
    request: IncomingMessage,
    page: Guarded,
    password: string,
    onWrongPassword?: () => Promise<void>,
  ): Promise<{ accessToken: string; expiresIn: number }> {
    const { limiter, clients, secrets, clock } = services;
    const subject = `${page.id} ${clients.subjectOf(request)}`;
    await inTurn(services, subject, async () => {
      requireRate(await limiter.peek(this.#wrongGuesses, page.id));
      // Counted before the check, since another node may be checking a guess of the same client.
      requireRate(await limiter.hit(this.#wrongPerClient, subject));
      if (await verifyPassword(page.password_hash, password)) return limiter.refund(this.#wrongPerClient, subject);
      await limiter.hit(this.#wrongGuesses, page.id);
      await onWrongPassword?.();
      fail(401, 'The password is wrong');
    });
    const until = String(clock.now() + tokenLife);
    const accessToken = `${until}.${secrets.sign(this.#purpose, claimOf(page, until))}`;
    return { accessToken, expiresIn: tokenLife / second };
  }
}
