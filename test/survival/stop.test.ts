import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { noRudeness, QUESTION } from '../support/judged.ts';
import { scratch, testMonitor, writeConfig } from '../support/monitor.ts';
import { audit } from './support/audit.ts';
import { records } from './support/load.ts';

const IMPORTS = "import { existsSync, writeFileSync } from 'node:fs';";
const GRADE = "return !output.includes('rude');";
/** Statements for a module: they say that they are running, and spin until they are told to stop. */
const spin = (folder) => `
  writeFileSync(${JSON.stringify(join(folder, 'running'))}, '');
  while (!existsSync(${JSON.stringify(join(folder, 'mended'))}));`;

test('SIGTERM ends `serve` within 10 s despite a hung judge, a hung module, a silent broker and a slow client', async () => {
  const folder = scratch();
  const judge = await startJudgeServer(noRudeness, { mode: 'hung' });
  const broker = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
  await once(broker, 'listening');
  writeFileSync(join(folder, 'own.mjs'), `${IMPORTS} export default ({ output }) => { ${spin(folder)} ${GRADE} };`);
  const graders = {
    kind: QUESTION,
    own: { type: 'module', file: 'own.mjs', timeout: '40s', fails_on: QUESTION.fails_on },
  };
  const kafka = { brokers: [`127.0.0.1:${broker.address().port}`], topics: ['in'] };
  const config = writeConfig({ graders, kafka, judge: { base_url: judge.url, model: 'scripted' } }, folder);
  const server = await serve(config);
  onTestFinished(() => Promise.all([server.stop('SIGKILL'), judge.close(), void broker.close()]));

  const sent = records('r', 20);
  expect((await server.post(sent)).status).toBe(200);
  const { host, port } = new URL(server.url);
  const client = connect(Number(port), '127.0.0.1').on('error', () => {});
  client.write(
    `POST /v1/interactions HTTP/1.1\r\nHost: ${host}\r\nContent-Length: 999\r\nExpect: 100-continue\r\n\r\n{`,
  );
  await once(client, 'data');
  await expect
    .poll(() => judge.requests.length > 0 && existsSync(join(folder, 'running')), { timeout: 30_000 })
    .toBe(true);

  const began = Date.now();
  expect(await server.stop()).toBe(0);
  expect(Date.now() - began).toBeLessThan(10_000);

  // What the stop cut short is still to be done, and is no error.
  judge.mode = 'up';
  writeFileSync(join(folder, 'mended'), '');
  await cli(['replay', '-', '--config', config], { input: JSON.stringify(sent[0]) });
  audit(
    join(folder, 'shadoweval.db'),
    sent.map(({ request_id }) => request_id),
    ['kind', 'own'],
  );
});

test('a kill while a module loads is not blamed on the record that waits for it', async () => {
  const folder = scratch();
  const loading = join(folder, 'running');
  writeFileSync(join(folder, 'own.mjs'), `${IMPORTS} ${spin(folder)} export default ({ output }) => { ${GRADE} };`);
  const config = writeConfig(
    { graders: { own: { type: 'module', file: 'own.mjs', fails_on: QUESTION.fails_on } } },
    folder,
  );
  const server = await serve(config);
  onTestFinished(() => server.stop('SIGKILL'));
  await server.post(records('r', 1));
  await expect.poll(() => existsSync(loading), { timeout: 30_000 }).toBe(true);
  await server.stop('SIGKILL');
  expect(testMonitor({}, folder).store.queue.peek('own', 'first', 0, 1)).toMatchObject([{ interrupted: 0 }]);
});
