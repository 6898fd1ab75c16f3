// Tries deploy/collector/config.yaml with a real Collector in front of the built `serve`.
// Usage: node test/record/otlp/collector/try.ts [PATH_OF_OTELCOL]. With no path it builds one, which takes Go and minutes.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { freePort } from '../../../services/support/daemon.ts';

const MODULES = `otelcol@v0.165.0 service@v0.165.0 receiver/otlpreceiver@v0.165.0 exporter/otlphttpexporter@v0.165.0
  confmap/provider/envprovider@v1.71.0 confmap/provider/fileprovider@v1.71.0`.split(/\s+/);
const here = import.meta.dirname;
const root = join(here, '../../../..');

function built() {
  const cwd = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shadoweval-tests', 'collector');
  mkdirSync(cwd, { recursive: true });
  copyFileSync(join(here, 'main.go'), join(cwd, 'main.go'));
  writeFileSync(join(cwd, 'go.mod'), 'module collector\n');
  execFileSync('go', ['get', ...MODULES.map((name) => `go.opentelemetry.io/collector/${name}`)], { cwd });
  execFileSync('go', ['build', '-mod=mod', '-o', 'otelcol'], { cwd });
  return join(cwd, 'otelcol');
}

async function until(check) {
  for (const deadline = Date.now() + 90_000; ; await setTimeout(250)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const collector = process.argv[2] ?? built();
const folder = mkdtempSync(join(tmpdir(), 'shadoweval-collector-'));
const [port, http, grpc] = [await freePort(), await freePort(), await freePort()];
const token = crypto.randomUUID();
const env = {
  SHADOWEVAL_URL: `http://127.0.0.1:${port}`,
  OTLP_HTTP_PORT: http,
  OTLP_GRPC_PORT: grpc,
  INGEST_TOKEN: token,
};
const config = {
  service: 'bank',
  http: { port },
  auth: { tokens: [{ name: 'collector', token, roles: ['ingest'] }] },
  sample: { rate: 1 },
  limits: { body: '10MB' },
  graders: { tools_work: { type: 'tool', no_errors: true } },
};
writeFileSync(join(folder, 'shadoweval.yaml'), JSON.stringify(config));

async function post(request) {
  const url = `http://127.0.0.1:${http}/v1/${request.resourceLogs ? 'logs' : 'traces'}`;
  const headers = { 'content-type': 'application/json' };
  assert.equal((await fetch(url, { method: 'POST', headers, body: JSON.stringify(request) })).status, 200);
}

const children = [];
const start = (program, ...args) => children.push(spawn(program, args, { cwd: folder, env, stdio: 'inherit' }));
const command = join(root, 'dist/cli/main.js');
try {
  start(collector, '--config', join(root, 'deploy/collector/config.yaml'));
  await until(() => post({ resourceSpans: [] }));
  // Three turns each, of which two have a failed call. The AI SDK has five more, with one failure and one ignored.
  for (const name of ['adk-logs', 'strands', 'pydantic-output-type', 'ai-sdk']) {
    const lines = `${gunzipSync(readFileSync(join(here, `../frameworks/captured/${name}.jsonl.gz`)))}`;
    for (const line of lines.trim().split('\n')) await post(JSON.parse(line));
  }
  // One request of 15 MB, which is over limits.body unless the Collector cuts it.
  const attributes = [{ key: 'padding', value: { stringValue: 'x'.repeat(500_000) } }];
  const spans = Array.from({ length: 30 }, (_none, at) => ({
    traceId: `${at + 1}`.padStart(32, '0'),
    spanId: '1'.repeat(16),
    attributes,
  }));
  await post({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

  // The monitor comes up late, so everything has to be sent again.
  await setTimeout(5000);
  start(process.execPath, command, 'serve');
  await until(() => {
    const status = JSON.parse(
      execFileSync(process.execPath, [command, 'status', '--json'], { cwd: folder, stdio: 'pipe' }),
    );
    assert.partialDeepStrictEqual(status.counts, { received: 47, graded: 16, sampled_out: 31, invalid: 0 });
    assert.partialDeepStrictEqual(status.series, [{ verdicts: { pass: 7, fail: 9, error: 0 } }]);
  });
  console.log('Every trace arrived through the Collector, and was graded as expected.');
} finally {
  await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
  rmSync(folder, { recursive: true });
}
