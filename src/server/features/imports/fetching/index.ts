// How scans and imports ask other servers. The parser's thread loads this too, so it imports no other feature.
export { isWebPage, maxUrlLength, mediaTypeOfContent, mediaTypeOfName, resolveUrl, siteOf } from './addresses.js';
export { contentTypeOf, pauseAskedBy, problemWithFile, requireSuccess, sizeOf, statusProblem } from './answers.js';
export { BusyError, isOutage, isTransient, reasonOf, SourceError } from './errors.js';
export { fetchRemote, type RemoteRequest } from './fetch-remote.js';
export { withTimeLimit } from './time-limit.js';
export { maxRedirects, requestsAtOnce, Visitor } from './visitor.js';
export { whileTrue } from './while-true.js';
