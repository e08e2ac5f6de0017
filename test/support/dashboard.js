import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, onTestFinished } from 'vitest';
import { watchPage } from './page-watch.js';
import { signedInState } from './session-state.js';

export { dropOn } from './drop-on.js';

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const phone = { width: 390, height: 800 };

/**
 * A page in Tokyo for the running test, which fails if the page logs an error, breaks the CSP, calls another host,
 * loses the keyboard's focus, or shows a field's name in the API or an error code.
 * `as` is a session such as `workspace.owner`; without one nobody is signed in. `refusals` lists the HTTP statuses that
 * the test means to cause, and `errors` matches the logged errors that it means to. Other options go to Playwright's
 * context, such as `viewport` and `colorScheme`.
 */
export async function openPage(browser, server, path, { as, refusals = [], errors, ...options } = {}) {
  const context = await browser.newContext({
    baseURL: server.baseUrl,
    timezoneId: 'Asia/Tokyo',
    locale: 'en-GB',
    viewport: { width: 1280, height: 800 },
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    storageState: as && signedInState(as),
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const problems = [];
  context.on('weberror', (event) => problems.push(event.error().stack));
  context.on('console', (message) => {
    const status = Number(/^Failed to load resource.* status of (\d+)/.exec(message.text())?.[1]);
    if (message.type() === 'error' && !refusals.includes(status) && !errors?.test(message.text()))
      problems.push(`${message.text()} ${message.location().url}`);
  });
  context.on('request', (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith('http') && !['localhost', '127.0.0.1'].includes(hostname))
      problems.push(`A request to ${hostname}`);
  });
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`),
    ),
  );
  const lastLook = await watchPage(context, server, (problem) => problems.push(problem));
  onTestFinished(async () => {
    await lastLook();
    const seen = [...problems];
    await context.close();
    expect(seen).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(path);
  return page;
}

/** Fails on whatever axe rates serious or critical. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axeSource);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ resultTypes: ['violations'], iframes: false, preload: false }),
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}

/** Fails on a control that is under 44 pixels either way. Links within text are exempt. */
export async function expectTouchable(page) {
  const small = await page.evaluate(() => {
    const controls = 'button, select, summary, input:not([type=file], [type=radio]), [role^=menuitem], nav a';
    return [...document.querySelectorAll(controls)].flatMap((control) => {
      const box = control.getBoundingClientRect();
      const around = getComputedStyle(control, '::after');
      const width = Math.max(box.width, Number.parseFloat(around.width) || 0);
      const height = Math.max(box.height, Number.parseFloat(around.height) || 0);
      const isShown = box.width > 1 && box.height > 1;
      return isShown && Math.min(width, height) < 43.5
        ? [`${width} × ${height}: ${control.outerHTML.slice(0, 200)}`]
        : [];
    });
  });
  expect(small).toEqual([]);
}

export const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

/** Opens a menu by its button, and chooses an item. */
export async function choose(page, button, item) {
  await press(page, button);
  await page.getByRole('menu').getByText(item, { exact: true }).click();
}
