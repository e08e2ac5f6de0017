import { fields, variableFor } from './fields.js';

/** Read by the client commands, the Caddyfile and the development scripts, which may share the server's environment. */
const otherVariables = ['HOLDFAST_API_KEY', 'HOLDFAST_UPSTREAM', 'HOLDFAST_DELIVERY_UPSTREAM', 'HOLDFAST_TOOLS_DIR'];
/** Kubernetes sets these in every pod, for each service whose name begins with "holdfast". */
const serviceLinks = /_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP|SCTP)/;

/** How many characters must be added, dropped or changed to turn one text into the other. */
function editDistance(from: string, to: string): number {
  let costs = Array.from({ length: to.length + 1 }, (_, length) => length);
  for (const character of from) {
    let diagonal = Infinity;
    let left = Infinity;
    costs = costs.map((above, length) => {
      left = Math.min(above + 1, left + 1, diagonal + (character === to[length - 1] ? 0 : 1));
      diagonal = above;
      return left;
    });
  }
  return costs[to.length] as number;
}

/** A sentence for each variable that looks like a setting but is none. It holds no value, since that may be a secret. */
export function unknownSettings(names: string[]): string[] {
  const known = [...Object.keys(fields).map(variableFor), ...otherVariables];
  const unknown = names.filter((name) => /^HOLDFAST_/i.test(name) && !known.includes(name) && !serviceLinks.test(name));
  return unknown.sort().map((name) => {
    const distances = known.map((candidate) => editDistance(name.toUpperCase(), candidate));
    return `${name} is not a setting, and is ignored. The nearest is ${known[distances.indexOf(Math.min(...distances))]}.`;
  });
}
