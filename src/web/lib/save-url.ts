/** Starts a download. With `download`, the browser does not treat the click as leaving the page. */
export function saveUrl(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}
