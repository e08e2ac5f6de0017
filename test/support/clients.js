/** Settings under which a test's own requests count as a proxy's, so that it can speak for many clients. */
export const behindProxy = { HOLDFAST_TRUSTED_PROXIES: '127.0.0.1,::1' };

let count = 0;

/** The header of a client that the server has not seen yet. The address is only ever text in that header. */
export function newClient() {
  count++;
  return { 'X-Forwarded-For': `10.${count >> 16}.${(count >> 8) & 255}.${count & 255}` };
}

/** Runs `send` that many times at once. */
export const atOnce = (times, send) => Promise.all(Array.from({ length: times }, (_, index) => send(index)));

/** How many answers had each status or error code, such as `{201: 1, seat_limit_reached: 49}`. */
export function tally(answers) {
  const counts = {};
  for (const answer of answers) counts[outcomeOf(answer)] = (counts[outcomeOf(answer)] ?? 0) + 1;
  return counts;
}

const outcomeOf = ({ status, body }) => body?.message?.code ?? status;

/** For `toMatchObject`. */
export const refusal = (status, code, fields) => ({ status, body: { code: status, message: { code, ...fields } } });
