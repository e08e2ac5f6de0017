import { type SyntheticEvent, useEffect, useRef } from 'react';

/** Preview addresses last five minutes, which a recording may outlast. */
const usableFor = 270_000;

/** Handlers that move a player to a fresh address at the same place. Browsers retry an expired one at length. */
export function useRenewal(url: string, renew: (() => void) | undefined) {
  const expiresAt = useRef(0);
  const resume = useRef<{ at: number; paused: boolean }>(undefined);
  useEffect(() => {
    if (url) expiresAt.current = Date.now() + usableFor;
  }, [url]);

  function renewIfOld({ currentTarget: { currentTime, paused } }: SyntheticEvent<HTMLMediaElement>) {
    if (!renew || Date.now() < expiresAt.current) return;
    resume.current = { at: currentTime, paused };
    renew();
  }

  return {
    onSeeking: renewIfOld,
    onWaiting: renewIfOld,
    onLoadedMetadata({ currentTarget }: SyntheticEvent<HTMLMediaElement>) {
      if (!resume.current) return;
      currentTarget.currentTime = resume.current.at;
      // Where the browser refuses, the play button is there.
      if (!resume.current.paused) currentTarget.play().catch(() => undefined);
      resume.current = undefined;
    },
  };
}
