import { extension } from 'mime-types';
import { canonicalType, isTextual, unknownType } from './names.js';

type Family = 'image' | 'audio' | 'video' | 'pdf' | 'other';

function familyOf(type: string): Family {
  if (type === 'application/pdf') return 'pdf';
  return (/^(image|audio|video)\//.exec(type)?.[1] as Family | undefined) ?? 'other';
}

/** Containers that hold sound or video alike. */
const soundOrVideo = /\/(x-)?(mp4|webm|ogg|matroska|3gpp2?|quicktime|ms-(asf|wma|wmv)|vnd\.ms-asf|mxf)$/;
/** Formats that always show a signature. Rarer ones may be text or a ZIP, and browsers call TypeScript `video/mp2t`. */
const alwaysSigned =
  /^(application\/pdf|image\/(jpeg|png|gif|webp|avif|heic|bmp|tiff|x-icon)|(audio|video)\/(mpeg|mp4|webm|ogg|wav|flac|aac|quicktime|matroska|vnd\.avi))$/;
const runnable = /^(text\/html|application\/(xhtml\+xml|x-msdownload|x-elf|x-mach-binary|java-archive|wasm))$/;

/**
 * Whether bytes are positively of another family than was declared, where either is an image, sound,
 * video or PDF: a page or a program posing as a picture.
 */
export function isTypeMismatch(declaredType: string, detectedType: string): boolean {
  const declared = canonicalType(declaredType);
  const detected = canonicalType(detectedType);
  if (declared === unknownType || detected === unknownType) return false;
  const claimed = familyOf(declared);
  const found = familyOf(detected);
  if (claimed === found || [declared, detected].every(isTextual)) return false;
  if (soundOrVideo.test(declared) && soundOrVideo.test(detected)) return false;
  if (found === 'other') return alwaysSigned.test(declared) || runnable.test(detected);
  // An Illustrator file is a PDF that is declared as PostScript.
  if (declared === 'application/postscript' && found === 'pdf') return false;
  // A name that no registry knows, such as `application/x-download`, claims nothing.
  return claimed !== 'other' || extension(declared) !== false;
}

/** Whether bytes are compressed as the last entry of a `Content-Encoding` says. Other encodings show no signature. */
export function isEncodedAs(encodings: string | undefined, detectedType: string): boolean {
  const outermost = /(?:^|,)\s*(?:x-)?(gzip|zstd)$/i.exec(encodings ?? '')?.[1];
  return outermost !== undefined && detectedType === `application/${outermost.toLowerCase()}`;
}
