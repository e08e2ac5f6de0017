import type { Services } from '../../server/features/feature.js';
import { type ProbeResult, probePath } from '../../server/features/operator/proxy-probe/index.js';
import type { Origin } from '../../server/http/route.js';
import type { Finding } from './check.js';
import { fetchWithoutRedirects, findBodyCap, reasonOf } from './requests.js';

type Fault = Omit<Finding, 'name'>;

const addresses = {
  base: { name: 'API address', field: 'baseUrl', port: 'HOLDFAST_PORT' },
  delivery: { name: 'Delivery address', field: 'deliveryUrl', port: 'HOLDFAST_DELIVERY_PORT' },
  s3: { name: 'S3 address', field: 's3Url', port: 'HOLDFAST_S3_PORT' },
} as const;

/** What a visitor might claim to be. The range is reserved for examples. */
const claimedAddress = '203.0.113.7';
/** Below this, even the parts that clients cut large files into are refused. */
const leastUsefulCapMiB = 16;

/** Sends requests to one public address, and names what the way there does to them. */
export async function checkAddress(services: Services, origin: Origin): Promise<Finding[]> {
  const { name, field } = addresses[origin];
  const url = new URL(services.settings[field]);
  const faults = await findFaults(url, probePath(services), origin).catch((error): Fault[] => [
    { status: 'problem', detail: `cannot reach ${url.origin}: ${reasonOf(error)}` },
  ]);
  if (faults.length === 0) return [{ name, status: 'ok', detail: `${url.origin} reaches this install unchanged` }];
  return faults.map((fault) => ({ name, ...fault }));
}

async function findFaults(url: URL, path: string, origin: Origin): Promise<Fault[]> {
  const answer = await fetchWithoutRedirects(url.origin + path, { headers: { 'X-Forwarded-For': claimedAddress } });
  const arrival = (await answer.json().catch(() => null)) as ProbeResult | null;
  if (!answer.ok || typeof arrival?.peer !== 'string') {
    return [{ status: 'problem', detail: `${url.origin} answers ${answer.status}, and does not lead to this install` }];
  }
  const cap = await findBodyCap(url.origin + path);
  return [hostFault(url, origin, arrival), forwardingFault(url, arrival), capFault(cap)].filter(
    (fault) => fault !== undefined,
  );
}

function hostFault(url: URL, origin: Origin, arrival: ProbeResult): Fault | undefined {
  if (arrival.host.toLowerCase() !== url.host) {
    const detail = `the proxy rewrites Host from ${url.host} to ${arrival.host}, which breaks S3 signatures and delivery domains; pass it on unchanged (nginx: proxy_set_header Host $http_host)`;
    return { status: 'problem', detail };
  }
  if (arrival.origin === origin) return undefined;
  return {
    status: 'problem',
    detail: `${url.origin} leads to the wrong listener; send it to ${addresses[origin].port}`,
  };
}

function forwardingFault(url: URL, { port, peer, isPeerTrusted, forwardedFor }: ProbeResult): Fault | undefined {
  if (forwardedFor !== '' && forwardedFor !== claimedAddress) {
    const detail = `X-Forwarded-For from ${peer} is not trusted, so all visitors share one rate limit; add ${peer} to HOLDFAST_TRUSTED_PROXIES`;
    return isPeerTrusted ? undefined : { status: 'problem', detail };
  }
  const isDirect = url.protocol === 'http:' && Number(url.port || 80) === port && forwardedFor === claimedAddress;
  if (isDirect) return undefined;
  return isPeerTrusted && forwardedFor === claimedAddress
    ? {
        status: 'problem',
        detail: `the trusted proxy passes on a visitor's own X-Forwarded-For, so anyone can claim any address; have it set that header`,
      }
    : {
        status: 'warning',
        detail: `nothing on the way sets X-Forwarded-For; behind a proxy, all visitors then share the rate limits of ${peer}`,
      };
}

function capFault(capMiB: number | undefined): Fault | undefined {
  if (capMiB === undefined) return undefined;
  return {
    status: capMiB < leastUsefulCapMiB ? 'problem' : 'warning',
    detail: `the proxy caps request bodies at ${capMiB || 'less than 1'} MiB, so larger uploads must come in parts; lift the cap (nginx: client_max_body_size 0)`,
  };
}
