import { useEffect, useEffectEvent, useRef } from 'react';

/** Preview addresses last five minutes, which a video may outlast. */
const usableFor = 240_000;

/** Asking again is of no use after these, but the library would go on for half a minute. */
const refusals = new Set([403, 404, 410, 451]);

/** Moves any address of a stream under a master playlist that has not expired. */
function renewing(locate: () => Promise<string>): (url: string) => Promise<string> {
  let master: Promise<string> | undefined;
  let expiresAt = 0;
  return async (url) => {
    if (!master || Date.now() > expiresAt) {
      expiresAt = Date.now() + usableFor;
      master = locate();
      master.catch(() => {
        master = undefined;
      });
    }
    return new URL(url.slice(url.lastIndexOf('/') + 1), await master).href;
  };
}

interface StreamPlayerProps {
  /** Resolves with a fresh address of the master playlist. */
  locate(): Promise<string>;
  poster: string | undefined;
  name: string;
  /** The stream cannot be played here, so the file itself should be tried. */
  onFailure(): void;
}

/** Plays HLS. The library is fetched only now, since few pages show a video. */
export function StreamPlayer({ locate, poster, name, onFailure }: StreamPlayerProps) {
  const video = useRef<HTMLVideoElement>(null);
  const locateMaster = useEffectEvent(locate);
  const fail = useEffectEvent(onFailure);

  useEffect(() => {
    const renew = renewing(locateMaster);
    const player = Promise.all([import('hls.js/light'), renew('master.m3u8')]).then(([{ default: Hls }, master]) => {
      if (!video.current || !Hls.isSupported()) throw new Error('This browser cannot play the stream');
      // The page's policy allows no worker, and fMP4 needs next to no processing.
      const hls = new Hls({ enableWorker: false, xhrSetup: async (xhr, url) => xhr.open('GET', await renew(url)) });
      hls.on(Hls.Events.ERROR, (_, { fatal, response }) => (fatal || refusals.has(response?.code ?? 0)) && fail());
      hls.loadSource(master);
      hls.attachMedia(video.current);
      return hls;
    });
    player.catch(fail);
    return () => void player.then((hls) => hls.destroy()).catch(() => undefined);
  }, []);

  // biome-ignore lint/a11y/useMediaCaption: users' videos come without captions
  return <video ref={video} poster={poster} controls playsInline aria-label={name} className="size-full bg-black" />;
}
