// The server words its refusals for programs: in bytes, in seconds, and with the system's error codes.
import { withPlainTypes } from '../../contract/type-words.js';
import { formatBytes, formatWait } from './format.js';

const networkFaults: [codes: RegExp, words: string][] = [
  [/ECONNREFUSED/, 'The other server refused the connection'],
  [/ECONNRESET|ECONNABORTED|EPIPE/, 'The other server broke off the connection'],
  [/ETIMEDOUT/, 'The other server did not answer in time'],
  [/ENOTFOUND|EAI_AGAIN/, 'No server of that name was found'],
  [/CERT|SIGNATURE|ISSUER/, 'The other server’s certificate is not valid'],
  [/EPROTO|SSL|TLS/, 'No secure connection could be made to the other server'],
  [/HPE_/, 'The other server’s answer could not be read'],
];

const networkFault = (code: string) =>
  networkFaults.find(([codes]) => codes.test(code))?.[1] ?? 'The other server could not be reached';

const diskFaults: Record<string, string> = {
  EACCES: 'The server lacks permission',
  EPERM: 'The server lacks permission',
  EROFS: 'The disk is read-only',
  ENOSPC: 'The disk is full',
  EDQUOT: 'The disk quota is used up',
  ENOENT: 'A file or folder is missing',
  ENOTDIR: 'A file stands where a folder should be',
  EIO: 'The disk reported a fault',
};

const diskFault = (code: string, path: string | undefined) => `${diskFaults[code]}${path ? `, at ${path}` : ''}`;

const size = (digits: string) => formatBytes(Number(digits));

/** Rounding can make a size look equal to the limit that it exceeds. */
const tooLarge = (bytes: string, limit: string) =>
  size(bytes) === size(limit)
    ? `The file is just over the limit of ${size(limit)}`
    : `The file has ${size(bytes)}; the limit is ${size(limit)}`;

const rewrites: [pattern: RegExp, words: (...groups: string[]) => string][] = [
  [/The request failed: ([A-Z][A-Z_\d]+)\b/g, networkFault],
  [/\b(?:connect|read|write|getaddrinfo) (E[A-Z_]+)(?: \S*\w)?/g, networkFault],
  [
    /(\d+) more bytes would exceed the storage allowance of (\d+)/g,
    (needed, limit) =>
      `There is no room for another ${size(needed)} in the workspace’s ${size(limit)}. Delete files and empty the trash, or ask for more storage`,
  ],
  [/The file has (\d+) bytes; (?:the largest upload is|at most) (\d+)(?: are accepted)?/g, tooLarge],
  [
    /File too large for bucket policy: (\d+) bytes, over ([\d.]+) MiB/g,
    (bytes, limit) => `${tooLarge(bytes, String(Number(limit) * 1024 ** 2))} in this bucket`,
  ],
  [/(\d+) bytes; (the limit for [\w ]+ is) (\d+)/g, (bytes, what, limit) => `${size(bytes)}; ${what} ${size(limit)}`],
  [/\b(\d{4,}) bytes\b/g, size],
  [new RegExp(`\\b(${Object.keys(diskFaults).join('|')}): [^,]+, \\w+(?: '(.*?)'(?: -> '.*?')?)?`, 'g'), diskFault],
  [/\b(HTTP 40[13])$/g, (status) => `${status} (access was refused, so check the secret)`],
  [/cannot be read as VIDEO/g, () => 'cannot be read as a video'],
  [/`(holdfast [^`]+)`/g, (command) => `“${command}”`],
  [/Rate limit exceeded/g, () => 'There have been too many attempts'],
  [/Try again in (\d+) seconds/g, (seconds) => `Try again in ${formatWait(Number(seconds))}`],
];

/** For a text from the server, such as the stored error of a job or a delivery. */
export const inPlainWords = (text: string): string =>
  rewrites.reduce(
    (result, [pattern, words]) => result.replace(pattern, (_, ...groups) => words(...groups)),
    withPlainTypes(text),
  );
