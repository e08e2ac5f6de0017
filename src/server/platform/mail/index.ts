import type { Transporter } from 'nodemailer';
import type { Settings } from '../../settings/index.js';
import { second } from '../clock.js';
import type { Secrets } from '../crypto/secrets.js';
import type { Tx } from '../db/index.js';
import { handle, Job, type JobHandler, type JobQueue } from '../jobs/index.js';

/** Plain text only, so that names and notes that users wrote stay text. */
export interface Mail {
  to: string;
  subject: string;
  text: string;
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

  /** Sends once the transaction commits, and retries for about an hour. Without an SMTP server it does nothing. */
  async queue(tx: Tx, mail: Mail, workspaceId: string | null = null): Promise<void> {
    if (!this.enabled) return;
    await this.jobs.enqueue(tx, sendMail, { sealed: this.secrets.encrypt(JSON.stringify(mail)) }, { workspaceId });
  }

  async #send({ to, subject, text }: Mail): Promise<void> {
    const { smtpUrl, mailFrom, baseUrl } = this.settings;
    if (smtpUrl === undefined) return;
    this.#transport ??= import('nodemailer').then(({ createTransport }) =>
      createTransport({ url: smtpUrl, connectionTimeout: 15 * second, socketTimeout: 30 * second }),
    );
    await (await this.#transport).sendMail({
      from: mailFrom ?? `Holdfast <holdfast@${new URL(baseUrl).hostname}>`,
      to: { name: '', address: to },
      subject,
      text,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
  }
}
