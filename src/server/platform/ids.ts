import { randomUUID } from 'node:crypto';
import { v7 } from 'uuid';

/** Sorts by creation, which keeps indexes compact and breaks ties between equal timestamps. */
export const newId = (): string => v7();

/** For ids that appear in public links, where one must not hint at the next. */
export const newUnguessableId = (): string => randomUUID();
