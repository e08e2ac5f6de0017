import type { FileStat } from '../../contract/files.js';
import { pageContext } from '../app/index.js';
import { Notice } from '../ui/index.js';

export const linksAreLocal = /^(.+\.)?localhost$|^127\.|^\[::1\]$/.test(new URL(pageContext.deliveryUrl).hostname);

export const hasLocation = ({ metadata }: FileStat): boolean => metadata.image?.exif?.GPSLatitude !== undefined;

export const LocalLinkWarning = () =>
  linksAreLocal && (
    <Notice tone="warning" title="Works only on this computer">
      Links point at localhost. To share them with others, give the server a public address with{' '}
      <code className="text-xs">HOLDFAST_DOMAIN</code>.
    </Notice>
  );

export const LocationWarning = () => (
  <Notice tone="warning" title="This photo holds a GPS location">
    Anyone with its link can see where it was taken. To hide that, replace it with a copy saved without the location,
    and delete the old revision.
  </Notice>
);
