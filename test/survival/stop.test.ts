import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { noRudeness, QUESTION } from '../support/judged.ts';
import { scratch, writeConfig } from '../support/monitor.ts';
import { audit } from './support/audit.ts';
import { records } from './support/load.ts';

const spinsWhile = (folder) => `import { existsSync, writeFileSync } from 'node:fs';
export default ({ output }) => {
  writeFileSync(${JSON.stringify(join(folder, 'running'))}, '');
  while (!existsSync(${JSON.stringify(join(folder, 'mended'))}));
  return !output.includes('rude');
};`;

test('SIGTERM ends `serve` within 10 s despite a hung judge, a hung module, a silent broker and a slow client', async () => {
  const folder = scratch();
  const judge = await startJudgeServer(noRudeness, { mode: 'hung' });
  const broker = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
  await once(broker, 'listening');
  writeFileSync(join(folder, 'own.mjs'), spinsWhile(folder));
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
