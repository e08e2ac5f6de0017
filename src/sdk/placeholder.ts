// The build joins the library into this file, so that the SDK has no dependency.
import { thumbHashToDataURL } from 'thumbhash';

/** A blurred likeness of a file as a `data:` URL, from the `thumbhash` of its listing or stat. */
export const placeholderFrom = (thumbhash: string): string =>
  thumbHashToDataURL(Uint8Array.from(atob(thumbhash), (character) => character.charCodeAt(0)));
