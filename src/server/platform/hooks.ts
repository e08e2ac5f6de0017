import type { Tx } from './db/index.js';

/**
 * A moment in a lower feature that higher ones may act on, inside the same transaction.
 * A listener that throws undoes the whole change. `Answer` is what a listener may hand back.
 */
export class Hook<Payload, Answer = void> {
  declare readonly types?: (payload: Payload) => Answer;
  constructor(readonly name: string) {}
}

export interface Listener {
  hook: object;
  run(tx: Tx, payload: never): Promise<unknown>;
}

export function on<Payload, Answer>(
  hook: Hook<Payload, Answer>,
  run: (tx: Tx, payload: Payload) => Promise<Answer>,
): Listener {
  return { hook, run };
}

export class Hooks {
  readonly #listeners = new Map<object, Listener[]>();

  add(listener: Listener): void {
    this.#listeners.set(listener.hook, [...(this.#listeners.get(listener.hook) ?? []), listener]);
  }

  async fire<Payload, Answer>(tx: Tx, hook: Hook<Payload, Answer>, payload: Payload): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (const listener of this.#listeners.get(hook) ?? []) {
      answers.push((await listener.run(tx, payload as never)) as Answer);
    }
    return answers;
  }
}
