import { QrImage } from '../../ui/qr-image.js';

/** A click saves it as SVG, for print. */
export function QrCode({ url, name }: { url: string; name: string }) {
  function save(button: HTMLElement) {
    const markup = new XMLSerializer().serializeToString(button.firstChild as Node);
    const href = URL.createObjectURL(new Blob([markup], { type: 'image/svg+xml' }));
    Object.assign(document.createElement('a'), { href, download: `${name} QR.svg` }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <button
      type="button"
      title="Download the QR code"
      onClick={({ currentTarget }) => save(currentTarget)}
      className="size-28 shrink-0 overflow-hidden rounded-lg border"
    >
      <QrImage text={url} label="Download the QR code" />
    </button>
  );
}
