import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

const NPM = `openai@6.49 openai5@npm:openai@5.23 zod@4
  ai6@npm:ai@6.0 @ai-sdk/openai-compatible@2.0 ai@7.1 compatible7@npm:@ai-sdk/openai-compatible@3.0 @ai-sdk/otel@1.0
  @opentelemetry/api@1 @opentelemetry/sdk-trace-node@2.12 @opentelemetry/sdk-logs@0.223
  @opentelemetry/exporter-trace-otlp-http@0.223 @opentelemetry/exporter-trace-otlp-proto@0.223
  @opentelemetry/exporter-logs-otlp-proto@0.223 @opentelemetry/instrumentation-openai@0.21
  @traceloop/instrumentation-openai@0.27 traceloop-indexed@npm:@traceloop/instrumentation-openai@0.22.5
  @arizeai/openinference-instrumentation-openai@4.4`.split(/\s+/);
const PYPI = ['opentelemetry-sdk==1.46.*', 'opentelemetry-exporter-otlp-proto-http==1.46.*'];

/** Real instrumentations, fetched once. Two versions of one package need npm's older rules. */
export async function installEmitters() {
  const name = `otel-${createHash('sha256').update([NPM, PYPI].join()).digest('hex').slice(0, 8)}`;
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shadoweval-tests', name);
  const [python, done] = ['python', 'installed'].map((part) => join(folder, part));
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    await Promise.all([
      run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--legacy-peer-deps', ...NPM]),
      run('python3', ['-m', 'pip', 'install', '--quiet', '--upgrade', '--target', python, ...PYPI]),
    ]);
    writeFileSync(done, '');
  }
  return { modules: join(folder, 'node_modules'), python };
}
