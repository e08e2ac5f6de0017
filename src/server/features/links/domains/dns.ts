import { Resolver } from 'node:dns/promises';
import { Outbound } from '../../../platform/outbound/index.js';
import { perServer } from '../../feature.js';

/** What checks domains: the operator's DNS servers or else the system's, and a guarded client that asks the same ones. */
export const domainNetwork = perServer(({ settings, outbound }) => {
  // A fresh resolver each time, since one that is kept remembers that a record was missing.
  const resolver = () => {
    const fresh = new Resolver({ timeout: 2500, tries: 2 });
    if (settings.dnsServers.length > 0) fresh.setServers(settings.dnsServers);
    return fresh;
  };
  const addressesOf = async (name: string) => {
    const answers = await Promise.allSettled([resolver().resolve4(name), resolver().resolve6(name)]);
    return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
  };
  return {
    /** Empty where there is no record, or no answer. */
    async textRecordsOf(name: string): Promise<string[]> {
      const records = await resolver()
        .resolveTxt(name)
        .catch(() => []);
      // Control panels split long values, and some keep the quotes that were pasted.
      return records.map((pieces) =>
        pieces
          .join('')
          .trim()
          .replace(/^"(.*)"$/, '$1'),
      );
    },
    outbound: settings.dnsServers.length > 0 ? new Outbound(settings.allowHosts, addressesOf) : outbound,
  };
});
