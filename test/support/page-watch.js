// What every page of a browser test is held to: the keyboard's focus is never lost, and the words are for people.
import { errorCodes } from '../../src/contract/error-codes.ts';

/** What programs say, and people do not. */
const jargon = [
  'Validation error',
  'Too (small|big): expected',
  'Invalid (input|option|string):',
  '\\bE(CONN[A-Z]+|NOTFOUND|TIMEDOUT|PIPE|HOSTUNREACH|NOENT|NOSPC|ACCES)\\b',
  '\\b\\d{4,} (more )?(bytes|seconds)\\b',
  '\\[object Object\\]',
];

let pattern;

/** Matches jargon, error codes, and those of the API's field names that are not plain words, such as `maxBytes`. */
async function rawWords(server) {
  const fields = new Set();
  JSON.parse(await (await fetch(`${server.baseUrl}/api/openapi.json`)).text(), (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) fields.add(name);
    return value;
  });
  const names = [...fields, ...Object.keys(errorCodes)].filter((name) => /^[a-z]+[A-Z_]\w+$/.test(name));
  if (!names.includes('maxBytes')) throw new Error('The OpenAPI document gave no field names');
  // Not as part of an address or a file's name.
  return [...jargon, `(?<![\\w/?&=-])(${names.join('|')})(?![\\w/=-]|\\.\\w)`].join('|');
}

/** Runs in the page. */
function watch(source) {
  if (window !== top) return;
  const raw = new RegExp(source);
  let held;
  let lostFor = 0;

  function readText(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = root; node; node = walker.nextNode()) {
      if (node.nodeType !== Node.TEXT_NODE || !raw.test(node.data)) continue;
      // Code is shown to programmers on purpose.
      if (node.parentElement?.closest('code, pre, textarea, script, style, .font-mono') === null)
        window.reportProblem(`Raw words on ${location.pathname}: ${node.data.slice(0, 200)}`);
    }
  }
  new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records)
      for (const node of type === 'characterData' ? [target] : addedNodes) readText(node);
  }).observe(document, { subtree: true, childList: true, characterData: true });

  addEventListener('focusin', ({ target }) => {
    held = target;
    lostFor = 0;
  });
  const isLost = () =>
    held && (!held.isConnected || held.matches(':disabled')) && [document.body, held].includes(document.activeElement);
  // A dialog takes the focus a moment after it appears, so a loss counts on the third look.
  async function look() {
    lostFor = isLost() ? lostFor + 1 : 0;
    if (lostFor === 3)
      await window.reportProblem(`Focus lost on ${location.pathname} from ${held.outerHTML.slice(0, 300)}`);
  }
  setInterval(look, 40);
  window.lastLook = async () => {
    while (isLost() && lostFor < 3) await new Promise((resolve) => setTimeout(resolve, 40));
    await window.reportProblem();
  };
}

/** Calls `report` with each fault of a context's pages. Resolves with a function that waits for the last of them. */
export async function watchPage(context, server, report) {
  pattern ??= await rawWords(server);
  await context.exposeFunction('reportProblem', (problem) => problem && report(problem));
  await context.addInitScript(watch, pattern);
  // A page may be closing, or be no HTML at all.
  return () => Promise.allSettled(context.pages().map((page) => page.evaluate(() => window.lastLook())));
}
