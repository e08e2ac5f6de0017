import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server on loopback. `to(address)` gives the parsed mail that it has taken for someone. */
export async function startMailbox() {
  const received = [];
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onRcptTo({ address }, _session, done) {
      done(mailbox.unknown.has(address) ? Object.assign(new Error('No such mailbox'), { responseCode: 550 }) : null);
    },
    async onData(stream, { envelope }, done) {
      const mail = await PostalMime.parse(await buffer(stream));
      if (mailbox.refusing) return done(Object.assign(new Error('Try later'), { responseCode: 451 }));
      for (const { address } of envelope.rcptTo) received.push({ address, mail });
      done();
    },
  });
  smtp.on('error', () => {});
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  const mailbox = {
    /** While true, every mail is turned away with 451. */
    refusing: false,
    /** Addresses that are refused for good, with 550. */
    unknown: new Set(),
    url: `smtp://127.0.0.1:${smtp.server.address().port}`,
    to: (address) => received.filter((entry) => entry.address === address).map((entry) => entry.mail),
    stop: () => new Promise((resolve) => smtp.close(resolve)),
  };
  return mailbox;
}
