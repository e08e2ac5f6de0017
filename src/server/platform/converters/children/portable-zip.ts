// Rewrites a ZIP with names that Windows Explorer opens. It shows nothing of one whose names start with ./ or /.
import { ConversionError } from '../conversion-error.js';
import { portableName, withoutRoot } from '../engines/archive-names.js';
import { listNames } from '../wording.js';
import { handleRequest, warn } from './child.js';
import { withZip, writeZip } from './open-zip.js';

await handleRequest(({ input, output }) =>
  withZip(input, 'zip', async (entries) => {
    // Of two entries with one name, the later counts, as in a TAR that was added to.
    const byName = new Map(entries.map((entry) => [withoutRoot(entry.filename), entry]));
    byName.delete('');
    const names = [...byName.keys()];
    const renamed = listNames(names.filter((name) => portableName(name) !== name));
    if (new Set(names.map(portableName)).size < names.length) {
      const cause = `Without the signs that Windows forbids, two names would be the same: ${renamed}`;
      throw new ConversionError('unsupported_content', `${cause}. Convert to TAR or 7z.`);
    }
    if (renamed) warn('approximated', `Names that Windows forbids were changed with a _: ${renamed}.`);
    await writeZip(
      output,
      [...byName].map(([name, entry]) => [portableName(name), entry]),
    );
  }),
);
