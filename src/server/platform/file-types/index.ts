export { type Candidate, matchesAcceptedTypes, possibleTypes } from './accepted.js';
export { detectType, detectTypeByStart } from './detect.js';
export { isEncodedAs, isTypeMismatch } from './mismatch.js';
export { isTextual, unknownType } from './names.js';
export { charsetOf } from './text.js';
