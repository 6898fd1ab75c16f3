import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { freePort, startDaemon } from './daemon.ts';
import { programPath } from './install.ts';

export interface Server {
  url: string;
  stop(): Promise<void>;
}

export interface Prometheus extends Server {
  /** The result of an instant query. A query that Prometheus refuses throws. */
  query(promql: string): Promise<{ metric: Record<string, string>; value: [time: number, value: string] }[]>;
}

export function promtool(): string {
  return programPath('promtool', 'prometheus');
}

async function startServer(program: string, config: object, flags: (folder: string) => string[]): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), `shadoweval-${program}-`));
  const configFile = join(folder, 'config.yml');
  writeFileSync(configFile, JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  const halt = await startDaemon(
    programPath(program, program),
    [`--config.file=${configFile}`, `--web.listen-address=${address}`, ...flags(folder)],
    async () => (await fetch(`${url}/-/ready`).catch(() => undefined))?.ok === true,
  );
  return {
    url,
    async stop() {
      await halt();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Scrapes and evaluates every second, under the job `shadoweval`. `target` and `alertmanager` are URLs. */
export async function startPrometheus(options: {
  target: string;
  labels?: Record<string, string>;
  ruleFiles?: string[];
  alertmanager?: string;
}): Promise<Prometheus> {
  const at = (url: string, labels = {}) => ({ static_configs: [{ targets: [new URL(url).host], labels }] });
  const server = await startServer(
    'prometheus',
    {
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      rule_files: (options.ruleFiles ?? []).map((file) => resolve(file)),
      scrape_configs: [{ job_name: 'shadoweval', ...at(options.target, options.labels) }],
      alerting: { alertmanagers: options.alertmanager ? [at(options.alertmanager)] : [] },
    },
    (folder) => [`--storage.tsdb.path=${folder}/data`, '--rules.alert.resend-delay=1s'],
  );
  return {
    ...server,
    async query(promql) {
      const response = await fetch(`${server.url}/api/v1/query?${new URLSearchParams({ query: promql })}`);
      if (!response.ok) throw new Error(`Prometheus refused ${promql}: ${await response.text()}`);
      return ((await response.json()) as { data: { result: Awaited<ReturnType<Prometheus['query']>> } }).data.result;
    },
  };
}

/** Posts to `webhook` through the routes of `config`. Without one, every alert goes on its own and at once. */
export function startAlertmanager(options: {
  webhook: string;
  config?: { route: object; receivers: { name: string }[] };
}): Promise<Server> {
  const config = options.config ?? {
    route: { receiver: 'webhook', group_by: ['...'], group_wait: '0s', group_interval: '1s' },
    receivers: [{ name: 'webhook' }],
  };
  const receivers = config.receivers.map(({ name }) => ({ name, webhook_configs: [{ url: options.webhook }] }));
  return startServer('prometheus-alertmanager', { ...config, receivers }, (folder) => [
    `--storage.path=${folder}/data`,
    '--cluster.listen-address=',
  ]);
}
