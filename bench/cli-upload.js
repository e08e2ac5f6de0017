// `holdfast upload` of 5,000 small files in nested folders, on a default install, and then the same again.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KiB, noise } from '../test/support/files.js';
import { millisecondsOf, report, withServer } from './support/index.js';

const total = 5000;

function writeTree(tree) {
  for (let number = 0; number < total; number++) {
    const folder = join(tree, `année ${number % 10}`, `dossier-${number % 250}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `résumé ${number}.bin`), noise((1 + (number % 16)) * KiB, number));
  }
  writeFileSync(join(tree, 'empty.txt'), '');
}

await withServer(
  async (server) => {
    writeTree(join(server.folder, 'tree'));
    const env = { HOLDFAST_BASE_URL: server.baseUrl, HOLDFAST_API_KEY: server.workspace.apiKey };
    async function secondsToUpload(expected) {
      let result;
      const milliseconds = await millisecondsOf(async () => {
        result = await server.cli(['upload', 'tree', 'Bench', '--create-bucket'], env);
      });
      const asExpected =
        result.stderr.includes(`Uploaded ${expected} files`) && result.stderr.includes('empty.txt: empty');
      if (result.code !== 0 || !asExpected) throw new Error(`The upload ended with ${result.code}: ${result.stderr}`);
      return milliseconds / 1000;
    }
    report('5,000 files of 1 to 16 KiB', await secondsToUpload(total), { unit: 's', under: 60 });
    report('The same again', await secondsToUpload(0), { unit: 's', note: 'nothing uploaded' });
    const [{ revisions }] = await server.sql('select count(*) as revisions from revisions');
    if (revisions !== total) throw new Error(`${revisions} revisions were stored`);
  },
  { pinned: false },
);
