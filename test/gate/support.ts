import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { cli } from '../support/cli.ts';

export const suiteOf = (size, more = (_at) => ({})) =>
  Array.from({ length: size }, (_, at) => ({
    id: `c${at}`,
    query: `Question ${at}`,
    expect: { ok: true },
    ...more(at),
  }));

export const answersTo = (cases, fails = (_at) => false, more = {}) =>
  cases.map(({ id }, at) => ({ request_id: id, output: { ok: !fails(at) }, ...more }));

export const blockers = (report) => report.reasons.map((reason) => reason.split(':')[0]);

export const GRADERS = { polite: { type: 'forbidden', phrases: ['stupid'] } };

/** A user's folder, with a config and a suite. */
export function project(cases, gate = {}, config = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'shadoweval-gate-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  };
  write('shadoweval.yaml', { service: 'bank', graders: GRADERS, gate, ...config });
  write('golden/all.json', cases);
  const run = async (args, options = {}) => {
    const result = await cli(['gate', '--json', ...args], { cwd: folder, ...options });
    return { ...result, ...(result.stdout ? result.json() : {}) };
  };
  return {
    folder,
    write,
    run,
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    grade(answers, ...args) {
      write(
        'answers.jsonl',
        answers.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n'),
      );
      return run(['--answers', 'answers.jsonl', ...args]);
    },
  };
}

/** A local agent. What `reply` returns is sent as JSON; if it returns nothing, the response is left to it. */
export async function startAgent(reply) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ body, headers: request.headers });
    const record = await reply(body, response);
    if (record) response.end(JSON.stringify(record));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}/chat`, requests };
}
