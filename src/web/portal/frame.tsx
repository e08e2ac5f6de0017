import type { CSSProperties, ReactNode } from 'react';
import type { PortalBranding } from '../../contract/portals.js';

/** A brand's colour as a background, with whichever of black and white reads better on it. */
export function backgroundStyle(colour: string): CSSProperties {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5]
    .map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  const luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  return { backgroundColor: colour, color: luminance > 0.179 ? '#000' : '#fff' };
}

const column = 'mx-auto w-full max-w-6xl px-4 md:px-8';

function Brand({ branding: { name, logoUrl, url, primaryColor, accentColor } }: { branding: PortalBranding }) {
  const Mark = url ? 'a' : 'span';
  return (
    <header className="border-b-3" style={{ ...backgroundStyle(primaryColor), borderColor: accentColor }}>
      <div className={`${column} flex h-14 items-center`}>
        <Mark
          {...(url && { href: url, rel: 'noopener nofollow' })}
          className="flex min-w-0 items-center gap-3 text-base font-semibold outline-current"
        >
          {logoUrl && (
            <img src={logoUrl} alt="" referrerPolicy="no-referrer" className="h-8 max-w-36 shrink-0 object-contain" />
          )}
          <span className="truncate">{name}</span>
        </Mark>
      </div>
    </header>
  );
}

export function Frame({ branding, children }: { branding: PortalBranding | undefined; children: ReactNode }) {
  return (
    <div className="flex min-h-dvh flex-col">
      {branding && <Brand branding={branding} />}
      <main className={`${column} flex flex-1 flex-col gap-6 py-6 md:py-10`}>{children}</main>
      {branding?.showServiceBranding && (
        <footer className="pb-6 text-center text-xs text-muted">Shared with Holdfast</footer>
      )}
    </div>
  );
}
