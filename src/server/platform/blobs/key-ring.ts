import { Secrets } from '../crypto/secrets.js';
import { UnavailableError } from '../errors.js';

/**
 * The operator's encryption keys: the first wraps, and all unwrap. A wrapped key is the fingerprint of
 * the key that wrapped it, a dot, and the ciphertext.
 */
export class KeyRing {
  readonly #keys = new Map<string, Secrets>();

  constructor(hexKeys: readonly string[]) {
    for (const hex of hexKeys) {
      const key = new Secrets(hex.toLowerCase());
      this.#keys.set(key.sign('fingerprint', '').slice(0, 12), key);
    }
  }

  /** The current key's comes first. */
  get fingerprints(): string[] {
    return [...this.#keys.keys()];
  }

  wrap(blobKey: Buffer): string {
    const [fingerprint = ''] = this.#keys.keys();
    return `${fingerprint}.${this.#key(fingerprint).encrypt(blobKey.toString('base64'))}`;
  }

  canUnwrap(wrapped: string): boolean {
    return this.#keys.has(wrapped.slice(0, wrapped.indexOf('.')));
  }

  unwrap(wrapped: string): Buffer {
    const [fingerprint = '', sealed = ''] = wrapped.split('.');
    return Buffer.from(this.#key(fingerprint).decrypt(sealed), 'base64');
  }

  #key(fingerprint: string): Secrets {
    const key = this.#keys.get(fingerprint);
    if (!key) throw new UnavailableError('storage', new Error('HOLDFAST_ENCRYPTION_KEY lacks the key for this file'));
    return key;
  }
}
