import { second } from '../../server/platform/clock.js';
import { errorMessage } from '../../server/platform/errors.js';
import { openTransport } from '../../server/platform/mail/transport.js';
import type { Check } from './check.js';

/** Connects and signs in, but sends nothing. */
export const checkMail: Check = async ({ smtpUrl, baseUrl }) => {
  const name = 'Mail';
  if (!smtpUrl) return { name, status: 'off', detail: 'set HOLDFAST_SMTP_URL to send invitations and notifications' };
  try {
    await (await openTransport(smtpUrl, baseUrl, 10 * second)).verify();
    return { name, status: 'ok', detail: `${new URL(smtpUrl).host} accepts the connection` };
  } catch (error) {
    return { name, status: 'problem', detail: `${errorMessage(error)}; check HOLDFAST_SMTP_URL` };
  }
};
