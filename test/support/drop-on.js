/** Drags files or folders from the disk onto an element, as a desktop does. */
export async function dropOn(locator, paths) {
  await locator.waitFor();
  const { x, y, width, height } = await locator.boundingBox();
  const page = locator.page();
  const session = await page.context().newCDPSession(page);
  const drag = { x: x + width / 2, y: y + height / 2, data: { items: [], files: paths, dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, ...drag });
  await session.detach();
}
