// The built server, with a clock that the test can move. It takes orders from test/support/server.js.
import { randomUUID } from 'node:crypto';
import { CompiledQuery } from 'kysely';
import { scopes } from '../../dist/contract/access.js';
import { startServer } from '../../dist/server/app/start-server.js';
import { createOperator, startSession } from '../../dist/server/features/core/accounts/index.js';
import { createApiKey } from '../../dist/server/features/core/api-keys/index.js';
import { createWorkspace } from '../../dist/server/features/core/workspaces/index.js';
import { hashPassword } from '../../dist/server/platform/crypto/passwords.js';
import { loadSettings } from '../../dist/server/settings/index.js';

let offset = Number(process.argv[2]);
let advanced = 0;
const clock = { now: () => Date.now() + offset, elapsed: () => performance.now() + advanced };
const server = await startServer(loadSettings(process.env), clock).catch((error) => {
  console.error(error.constructor.name === 'StartupError' ? error.message : error);
  process.exit(1);
});
const { services } = server;
const { db } = services;

const signIn = (userId) =>
  db.write(async (tx) => {
    const user = await tx.selectFrom('users').selectAll().where('id', '=', userId).executeTakeFirstOrThrow();
    return (await startSession(services, tx, user)).accessToken;
  });

const orders = {
  setClock(milliseconds) {
    // Moving on stands for time that passes; moving back, for a clock that is corrected.
    advanced += Math.max(0, milliseconds - offset);
    offset = milliseconds;
    return server.syncClock();
  },
  settle: () => server.settle(),
  /** One statement, or several in one transaction. */
  sql: (statements) =>
    db.write(async (tx) => {
      let rows;
      for (const text of [statements].flat()) ({ rows } = await tx.executeQuery(CompiledQuery.raw(text)));
      return rows;
    }),
  signIn,
  createOperator: (account) => createOperator(services, account),
  async addUser({ email, password }) {
    const user = {
      id: randomUUID(),
      email,
      login: email,
      name: email.split('@')[0],
      is_operator: 0,
      created_at: clock.now(),
    };
    const password_hash = await hashPassword(password);
    await db.write((tx) =>
      tx
        .insertInto('users')
        .values({ ...user, password_hash })
        .execute(),
    );
    return user.id;
  },
  addMember: (row) =>
    db
      .write((tx) =>
        tx
          .insertInto('members')
          .values({ ...row, created_at: clock.now() })
          .execute(),
      )
      .then(() => {}),
  addWorkspace: (workspace) =>
    db.write(async (tx) => {
      const workspaceId = await createWorkspace(services, tx, workspace);
      const by = { workspaceId, userId: workspace.ownerId, keyId: null };
      return { workspaceId, apiKey: (await createApiKey(services, tx, by, { name: 'Test key', scopes })).key };
    }),
};

process.on('message', async ({ id, order, argument }) => {
  try {
    process.send({ id, result: await orders[order](argument) });
  } catch (error) {
    process.send({ id, error: error.stack });
  }
});
process.on('disconnect', () => process.exit(1));
process.on('SIGTERM', () => server.stop().then(() => process.exit(0)));
process.send({ id: 'ready' });
