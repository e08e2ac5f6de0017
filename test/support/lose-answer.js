/**
 * The server gets the page's POSTs to `pattern`, and the page no answer. With `staysDown`, later reads of that address
 * fail too. Resolves with a function that mends the connection.
 */
export async function loseAnswer(page, pattern, { staysDown = false } = {}) {
  let isDown = false;
  await page.route(pattern, async (route) => {
    if (route.request().method() !== 'POST') return isDown ? route.abort() : route.continue();
    isDown = staysDown;
    await route.fetch();
    await route.abort();
  });
  return () => page.unroute(pattern);
}
