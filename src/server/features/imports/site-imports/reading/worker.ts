// The parsers that `ParserThread` runs, by the kind of file.
export { readStylesheet as stylesheet } from './css.js';
export { readPage as page } from './html.js';
export { readRobots as robots, readSitemap as sitemap } from './site-files.js';
