import type { Schema } from './schema.js';

export interface Trigger {
  name: string;
  /** Such as `insert on files`. It runs afterwards, for each row. */
  event: string;
  when?: string;
  /** Statements common to both databases, each with its semicolon. */
  body: string;
}

/** Released migrations run through this, so what it emits must not change. */
export async function createTriggers(schema: Schema, triggers: Trigger[]): Promise<void> {
  for (const { name, event, when, body } of triggers) {
    const trigger = `create trigger ${name} after ${event} for each row ${when ? `when (${when})` : ''}`;
    if (schema.dialect === 'sqlite') await schema.run(`${trigger} begin ${body} end`);
    else {
      await schema.run(
        `create function ${name}() returns trigger language plpgsql as $$ begin ${body} return null; end $$`,
        `${trigger} execute function ${name}()`,
      );
    }
  }
}
