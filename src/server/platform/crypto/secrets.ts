import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { equalInConstantTime } from './tokens.js';

const nonceLength = 12;
const tagLength = 16;

/** Signs and encrypts with keys derived from the install's secret, a separate one for each purpose. */
export class Secrets {
  readonly #secret: string;
  readonly #keys = new Map<string, Buffer>();

  constructor(secret: string) {
    this.#secret = secret;
  }

  sign(purpose: string, text: string): string {
    return createHmac('sha256', this.#key(`sign:${purpose}`))
      .update(text)
      .digest('base64url');
  }

  verify(purpose: string, text: string, signature: string): boolean {
    return equalInConstantTime(this.sign(purpose, text), signature);
  }

  /** For secrets that must be read back. */
  encrypt(text: string): string {
    const nonce = randomBytes(nonceLength);
    const cipher = createCipheriv('aes-256-gcm', this.#key('encrypt'), nonce);
    return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString(
      'base64url',
    );
  }

  decrypt(sealed: string): string {
    const bytes = Buffer.from(sealed, 'base64url');
    const decipher = createDecipheriv('aes-256-gcm', this.#key('encrypt'), bytes.subarray(0, nonceLength), {
      authTagLength: tagLength,
    });
    decipher.setAuthTag(bytes.subarray(-tagLength));
    return Buffer.concat([decipher.update(bytes.subarray(nonceLength, -tagLength)), decipher.final()]).toString('utf8');
  }

  #key(purpose: string): Buffer {
    const key = this.#keys.get(purpose) ?? Buffer.from(hkdfSync('sha256', this.#secret, 'holdfast', purpose, 32));
    this.#keys.set(purpose, key);
    return key;
  }
}
