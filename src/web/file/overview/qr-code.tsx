import { encode } from 'uqr';

/** Always black on white, which is what cameras read. A click saves it as SVG, for print. */
export function QrCode({ url, name }: { url: string; name: string }) {
  const { data, size } = encode(url, { border: 3, ecc: 'M' });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');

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
      <svg role="img" aria-label="Download the QR code" viewBox={`0 0 ${size} ${size}`}>
        <rect width={size} height={size} fill="#fff" />
        <path d={squares} />
      </svg>
    </button>
  );
}
