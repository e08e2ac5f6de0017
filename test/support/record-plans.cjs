// Loaded into a server with --require. It appends each SQLite statement that is run, with its plan, to QUERY_PLANS_FILE.
const { appendFileSync } = require('node:fs');
const Sqlite = require('better-sqlite3');

const { prepare } = Sqlite.prototype;

Sqlite.prototype.prepare = function (sql) {
  const statement = prepare.call(this, sql);
  if (!/^\s*(select|insert|update|delete|with)\b/i.test(sql)) return statement;
  for (const method of ['all', 'run', 'iterate']) {
    const execute = statement[method];
    statement[method] = (...parameters) => {
      const steps = prepare.call(this, `explain query plan ${sql}`).all(...parameters);
      appendFileSync(
        process.env.QUERY_PLANS_FILE,
        `${JSON.stringify({ sql, plan: steps.map(({ detail }) => detail) })}\n`,
      );
      return execute.apply(statement, parameters);
    };
  }
  return statement;
};
