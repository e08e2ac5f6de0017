import type { Transporter } from 'nodemailer';
import type { Settings } from '../../settings/index.js';
import type { Secrets } from '../crypto/secrets.js';
import type { Reader, Tx } from '../db/index.js';
import { handle, Job, type JobHandler, type JobQueue, PermanentJobError } from '../jobs/index.js';
import { openTransport } from './transport.js';

/** Plain text only, so that names and notes that users wrote stay text. */
export interface Mail {
  to: string;
  subject: string;
  text: string;
}

export interface MailState {
  /** `sent` means that the mail server took it. */
  status: 'sending' | 'sent' | 'retrying' | 'failed';
  error: string | null;
}

/** A 5xx answer to the recipient or the text is final. One to the login or the sender is the operator's to mend. */
function rethrow(error: Error & { responseCode?: number; command?: string }): never {
  const isFinal = (error.responseCode ?? 0) >= 500 && (error.command === 'RCPT TO' || error.command === 'DATA');
  throw isFinal ? new PermanentJobError(error.message, { cause: error }) : error;
}

/** The payload is encrypted, since a mail may hold a link that signs someone in. */
const sendMail = new Job<{ sealed: string }>('mail.send', { attempts: 20, concurrency: 2 });

export class Mailer {
  readonly enabled: boolean;
  readonly handler: JobHandler = handle(sendMail, ({ sealed }) => this.#send(JSON.parse(this.secrets.decrypt(sealed))));
  #transport: Promise<Transporter> | undefined;

  constructor(
    private readonly settings: Pick<Settings, 'smtpUrl' | 'mailFrom' | 'baseUrl'>,
    private readonly jobs: JobQueue,
    private readonly secrets: Secrets,
  ) {
    this.enabled = settings.smtpUrl !== undefined;
  }

  /**
   * Sends once the transaction commits, and retries for about an hour. Resolves with the job's id.
   * Without an SMTP server it does nothing, and resolves with null.
   */
  async queue(tx: Tx, mail: Mail, workspaceId: string | null = null): Promise<string | null> {
    if (!this.enabled) return null;
    return this.jobs.enqueue(tx, sendMail, { sealed: this.secrets.encrypt(JSON.stringify(mail)) }, { workspaceId });
  }

  /** Holds for 30 days, which is how long a failed job is kept. */
  async stateOf(db: Reader, jobId: string): Promise<MailState> {
    const job = await db.selectFrom('jobs').select(['status', 'error']).where('id', '=', jobId).executeTakeFirst();
    if (!job || job.status === 'done') return { status: 'sent', error: null };
    if (job.error === null) return { status: 'sending', error: null };
    return { status: job.status === 'failed' ? 'failed' : 'retrying', error: job.error };
  }

  async #send({ to, subject, text }: Mail): Promise<void> {
    const { smtpUrl, mailFrom, baseUrl } = this.settings;
    if (smtpUrl === undefined) return;
    this.#transport ??= openTransport(smtpUrl, baseUrl);
    await (await this.#transport)
      .sendMail({
        from: mailFrom ?? `Holdfast <holdfast@${new URL(baseUrl).hostname}>`,
        to: { name: '', address: to },
        subject,
        text,
        headers: { 'Auto-Submitted': 'auto-generated' },
      })
      .catch(rethrow);
  }
}
