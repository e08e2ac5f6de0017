// From every input and to every output of each group. With CONVERSION_MATRIX=full, every pair.
import { expect, test } from 'vitest';
import { resultOf, runJob } from '../support/conversions/jobs.js';
import { expectFormat, kits } from '../support/conversions/kits.js';
import { describeWith, useServer } from '../support/index.js';

const server = useServer();

function pairsOf({ inputs, outputs }) {
  if (process.env.CONVERSION_MATRIX === 'full') return inputs.flatMap((from) => outputs.map((to) => [from, to]));
  const length = Math.max(inputs.length, outputs.length);
  return Array.from({ length }, (_, at) => [inputs[at % inputs.length], outputs[(at + 2) % outputs.length]]);
}

for (const [id, kit] of Object.entries(kits)) {
  describeWith(kit.programs, `${id} group`, () => {
    const sources = {};

    test('is in the catalog with these formats', async () => {
      const { groups } = await server.anonymous.ok('GET', '/api/conversions/catalog');
      expect(groups.find((group) => group.id === id)).toMatchObject({ inputs: kit.inputs, outputs: kit.outputs });
    });

    test.each(pairsOf(kit))('%s to %s', async (from, to) => {
      sources[from] ??= await kit.make(from);
      const job = await runJob(server.workspace.api, `Report 1.${from}`, sources[from], to);
      const result = await resultOf(job);
      expect(job).toMatchObject({ outputName: `Report 1.${to}`, outputBytes: result.length, progress: 100 });
      await expectFormat(result, to);
      await kit.check(result, to);
    });
  });
}
