import { afterAll, expect, onTestFinished, test } from 'vitest';
import { malware, startClamd } from '../support/clamd.js';
import { describeWith, minute, useServer } from '../support/index.js';
import { intakeWorkspace, textAt } from '../support/intake.js';

describeWith(['clamd'], 'scanning files from outsiders', () => {
  let clamd;
  afterAll(() => clamd?.stop());
  const server = useServer(async () => {
    clamd = await startClamd();
    return { env: { HOLDFAST_CLAMD: clamd.address } };
  });

  const auto = { approvalMode: 'auto', allowAutoPublish: true };
  const refusal = async (answer) => [(await answer).status, (await answer).body.message?.code];
  const scansIn = async (space) => (await space.inbox()).items.map(({ scanStatus }) => scanStatus);

  test('malware of any kind of intake can be rejected, but neither opened nor approved', async () => {
    const space = await intakeWorkspace(server);
    const { api } = space;
    const request = await space.addRequest();
    await request.send(malware);
    const formFile = await (await (await space.addForm()).start()).send(malware);
    const upload = await (await space.addWidget()).send(malware);
    await server.settle();
    expect(await scansIn(space)).toEqual(['infected', 'infected', 'infected']);

    for (const path of [
      `${request.path}/preview`,
      `${formFile.path}/preview`,
      `${formFile.path}/download`,
      `${upload.path}/download`,
    ]) {
      expect(await refusal(api.get(path)), path).toEqual([403, 'malware_detected']);
    }
    const decide = (action) => api.post(`${formFile.path}/decision`, { body: { action } });
    expect(await refusal(api.post(`${request.path}/approve`))).toEqual([422, 'malware_detected']);
    expect(await refusal(decide('approve'))).toEqual([422, 'malware_detected']);
    expect((await api.post(`${upload.path}/approve`)).status).toBe(422);
    await decide('reject');
    await api.ok('POST', `${request.path}/reject`);
    expect([await space.reserved(), await textAt(request.file.url)]).toEqual([0, 'old']);
  });

  test('malware sent to a widget without review never takes the link down', async () => {
    const space = await intakeWorkspace(server);
    const file = await space.put(space.bucket, 'a.txt', 'old');
    const widget = await space.addWidget({ mode: 'replace', assetId: file.assetId, ...auto });
    expect((await widget.send(malware)).status).toBe(422);
    await server.settle();
    expect([await textAt(file.url), (await space.revisionsOf(file.assetId)).length]).toEqual(['old', 1]);
  });

  test('while the scanner is down, files wait unopened, even those of a widget without review', async () => {
    const space = await intakeWorkspace(server);
    const widget = await space.addWidget(auto);
    await clamd.halt();
    onTestFinished(() => clamd.halt().then(clamd.resume));
    const upload = await widget.send('harmless');
    expect(upload.body.status).toBe('awaiting_approval');
    expect(await space.notices()).toMatchObject([{ kind: 'widget.submitted' }]);
    expect(await refusal(space.api.get(`${upload.path}/download`))).toEqual([409, 'scan_incomplete']);
    expect(await refusal(space.api.post(`${upload.path}/approve`))).toEqual([409, 'scan_incomplete']);
    await server.settle();

    await clamd.resume();
    await server.advance(5 * minute);
    expect(await scansIn(space)).toEqual(['clean']);
    const { assetId } = await space.api.ok('POST', `${upload.path}/approve`);
    await server.settle();
    expect(await textAt(space.linkTo(assetId))).toBe('harmless');
  });
});
