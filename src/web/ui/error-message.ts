import { ApiError, NetworkError } from '../../sdk/errors.js';
import { describeProblem, fieldProblemsOf } from './field-problems.js';
import { formatBytes, formatWait } from './format.js';
import { inPlainWords } from './plain-words.js';

let isForVisitors = false;

/** For a public page, whose readers must not learn a workspace's plan or usage. */
export function wordErrorsForVisitors(): void {
  isForVisitors = true;
}

const askSender = 'Tell the person who sent you the link.';

/** Undefined unless the refusal is about the workspace's plan or the server's disk. */
function withoutPlan({ code, status, details, message }: ApiError): string | undefined {
  if (code === 'upload_size_limit')
    return `This file is too large; the limit is ${formatBytes(Number(details.limit))}.`;
  if (status === 507 || /storage allowance/.test(message))
    return `There is no room for this file at present. ${askSender}`;
  if ('upgrade' in details || code === 'subscription_inactive') return `This is not available at present. ${askSender}`;
  return undefined;
}

function refusalMessage(error: ApiError): string {
  const discreet = isForVisitors && withoutPlan(error);
  if (discreet) return discreet;
  if (error.status === 500) return `The server failed. Its log has the cause under request ${error.requestId}.`;
  const problems = fieldProblemsOf(error);
  if (problems.length > 0) return problems.map((problem) => describeProblem(problem)).join(' ');
  if (error.message.startsWith('Validation error'))
    return 'The server could not use what was sent. Check what you entered and try again.';
  // A proxy's page, or a refusal that has only a code.
  if (/^(The server answered \d+|[a-z_]+)$/.test(error.message))
    return error.status > 500 ? 'The server is not available. Try again in a moment.' : 'The server refused this.';
  const message = sentence(error.message);
  if (!error.retryAfter || /try again/i.test(message)) return message;
  return `${message} Try again in ${formatWait(error.retryAfter)}.`;
}

const sentence = (text: string) => inPlainWords(text).replace(/(?<![.?])$/, '.');

/** A sentence for a person, from anything that was thrown. */
export function messageOf(error: unknown): string {
  if (error instanceof NetworkError) return 'The server cannot be reached. Check your connection and try again.';
  if (error instanceof ApiError) return refusalMessage(error);
  return error instanceof Error ? sentence(error.message) : 'Something went wrong.';
}
