import { createTransport } from 'nodemailer';
import { second } from '../../server/platform/clock.js';
import { errorMessage } from '../../server/platform/errors.js';
import type { Check } from './check.js';

const timeouts = { connectionTimeout: 10 * second, greetingTimeout: 10 * second, socketTimeout: 10 * second };

/** Connects and signs in, but sends nothing. */
export const checkMail: Check = async ({ smtpUrl }) => {
  const name = 'Mail';
  if (!smtpUrl) return { name, status: 'off', detail: 'set HOLDFAST_SMTP_URL to send invitations and notifications' };
  try {
    await createTransport({ url: smtpUrl, ...timeouts }).verify();
    return { name, status: 'ok', detail: `${new URL(smtpUrl).host} accepts the connection` };
  } catch (error) {
    return { name, status: 'problem', detail: `${errorMessage(error)}; check HOLDFAST_SMTP_URL` };
  }
};
