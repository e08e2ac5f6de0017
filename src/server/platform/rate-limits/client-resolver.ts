import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

interface Hop {
  address: string;
  subject: string;
  isProxy: boolean;
}

const unknown: Hop = { address: 'unknown', subject: 'unknown', isProxy: false };
const remembered = 20_000;

/** Says who a request is from. Forwarding headers count only when a trusted proxy sent them. */
export class ClientResolver {
  readonly #proxies: [Address, number][];
  readonly #countryHeader: string;
  /** Parsing an address costs more than serving a small file. */
  readonly #hops = new Map<string, Hop>();

  constructor({ trustedProxies, countryHeader }: { trustedProxies: readonly string[]; countryHeader: string }) {
    this.#proxies = trustedProxies.map((range) => ipaddr.parseCIDR(range));
    this.#countryHeader = countryHeader.toLowerCase();
  }

  addressOf(request: IncomingMessage): string {
    return this.#client(request).address;
  }

  /** What to count a limit by: the address, or for IPv6 its /64, since one subscriber has all of that. */
  subjectOf(request: IncomingMessage): string {
    return this.#client(request).subject;
  }

  isFromProxy(request: IncomingMessage): boolean {
    return this.#hop(request.socket.remoteAddress).isProxy;
  }

  /** The two-letter code that a trusted proxy attached, if it did. */
  countryOf(request: IncomingMessage): string | undefined {
    const code = request.headers[this.#countryHeader];
    if (typeof code !== 'string' || !this.isFromProxy(request)) return undefined;
    // Proxies send XX or ZZ for a country that they do not know, and T1 for Tor.
    return /^(?!xx|zz)[a-z]{2}$/i.test(code) ? code.toUpperCase() : undefined;
  }

  /** Each proxy appends its peer, so the last entry that is not a proxy is the first that no client can forge. */
  #client(request: IncomingMessage): Hop {
    let hop = this.#hop(request.socket.remoteAddress);
    if (!hop.isProxy) return hop;
    const forwarded = (request.headers['x-forwarded-for'] as string | undefined)?.split(',') ?? [];
    while (hop.isProxy) {
      const earlier = this.#hop(forwarded.pop());
      if (earlier === unknown) break;
      hop = earlier;
    }
    return hop;
  }

  #hop(text: string | undefined): Hop {
    if (text === undefined || text.length > 64) return unknown;
    let hop = this.#hops.get(text);
    if (!hop) {
      if (this.#hops.size >= remembered) this.#hops.clear();
      hop = this.#parse(text);
      this.#hops.set(text, hop);
    }
    return hop;
  }

  #parse(text: string): Hop {
    // Some proxies add the port.
    const bare = text.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
    if (!ipaddr.isValid(bare)) return unknown;
    const parsed = ipaddr.process(bare);
    const address = parsed.toString();
    return {
      address,
      subject: parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : address,
      isProxy: this.#proxies.some(([range, bits]) => range.kind() === parsed.kind() && parsed.match(range, bits)),
    };
  }
}
