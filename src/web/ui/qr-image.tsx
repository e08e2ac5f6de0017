// Not in the kit's index, so that only the screens that draw a code load the encoder.
import { encode } from 'uqr';

/** Always black on white, which is what cameras read. */
export function QrImage({ text, label }: { text: string; label: string }) {
  const { data, size } = encode(text, { border: 3, ecc: 'M' });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return (
    <svg role="img" aria-label={label} viewBox={`0 0 ${size} ${size}`}>
      <rect width={size} height={size} fill="#fff" />
      <path d={squares} />
    </svg>
  );
}
