import { sha256 } from '../../test/support/files.js';
import { signerFor } from '../../test/support/s3.js';

const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');

/** Gives a function that presigns a request on the bucket. The SDK's presigner is too slow for thousands. */
export function presignerFor(key, bucket = 'bench') {
  const { scope, sign } = signerFor(key, time, 'us-east-1');
  const url = new URL(`${key.endpoint}/${bucket}`);
  const credential = encodeURIComponent(`${key.accessKeyId}/${scope}`);
  const signing = `X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=${credential}&X-Amz-Date=${time}&X-Amz-Expires=3600&X-Amz-SignedHeaders=host`;
  return (method, path, more = '') => {
    const canonical = `${method}\n${url.pathname}${path}\n${signing}${more}\nhost:${url.host}\n\nhost\nUNSIGNED-PAYLOAD`;
    return `${url}${path}?${signing}${more}&X-Amz-Signature=${sign('AWS4-HMAC-SHA256', sha256(canonical))}`;
  };
}

export async function must(url, options) {
  const response = await fetch(url, options);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${url} gave ${response.status}: ${bytes}`);
  return bytes;
}

/** A key of the operator's workspace, with its endpoint. */
export async function s3KeyOf(server) {
  const key = await server.workspace.owner.ok('POST', '/api/s3-keys', { body: { name: 'Benchmark' } });
  return { ...key, endpoint: key.endpoint.replace('localhost', '127.0.0.1') };
}
