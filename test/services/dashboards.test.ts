import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DASHBOARDS } from '../../dashboards/source/dashboards.ts';
import { cli, serve } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { writeConfig } from '../support/monitor.ts';
import { promtool, startKafka, startPrometheus } from './support/index.ts';
import { started } from './support/servers.ts';

const PATIENCE = { timeout: 60_000, interval: 200 };
const HOUR = 3_600_000;
const RULES = 'deploy/prometheus/rules.yml';

/** Synthetic records, five an hour. */
const records = (from, length, prompt, output) =>
  Array.from({ length }, (_none, index) => ({
    request_id: `${prompt}-${index}`,
    timestamp: from + (index * HOUR) / 5,
    input: 'Where is my refund? Write to anna.k@example.com.',
    output,
    slices: { intent: index % 2 ? 'refund' : 'balance' },
    versions: { prompt },
  }));

/** Runs a dashboard's queries as Grafana would on opening it, and gives those that return nothing. */
async function emptyQueries({ templating, annotations, panels }, prometheus, start) {
  const values = { __rate_interval: '1m', __range: '5m', __interval: '1s' };
  const filled = (text) =>
    text.replace(/\$(\w+)/g, (_all, name) => values[name] ?? expect.fail(`$${name} is not defined`));
  const ask = async (path, parameters) => {
    const query = new URLSearchParams({ start, end: Date.now() / 1000, step: 1, ...parameters });
    const { data, error } = await (await fetch(`${prometheus.url}/api/v1/${path}?${query}`)).json();
    expect(error, query.toString()).toBeUndefined();
    return data;
  };
  const empty = [];
  for (const { name, query, includeAll, allValue } of templating.list.filter(({ type }) => type === 'query')) {
    const [, selector, label] = /^label_values\((.+), (\w+)\)$/.exec(query);
    const [first] = await ask(`label/${label}/values`, { 'match[]': filled(selector) });
    if (!first) empty.push(query);
    values[name] = includeAll ? allValue : (first ?? '');
  }
  for (const { expr, instant } of [...annotations.list, ...panels.flatMap(({ targets }) => targets)]) {
    const { result } = await ask(instant ? 'query' : 'query_range', { query: filled(expr) });
    const points = result.flatMap((series) => series.values ?? [series.value]);
    if (!points.some(([, value]) => Number.isFinite(Number(value)))) empty.push(expr);
  }
  return empty;
}

test('a real scrape passes promtool, and has what every dashboard query and alert rule reads', async () => {
  const kafka = await started(startKafka());
  await kafka.createTopic('interactions', 1);
  const judge = await started(startJudgeServer(({ graded }) => ({ pass: !graded.includes('rude') })));
  const config = writeConfig({
    kafka: { brokers: kafka.brokers, topics: ['interactions'] },
    slices: ['intent'],
    versions: ['prompt'],
    judge: {
      base_url: judge.url,
      model: judge.model,
      price_per_million: { input: 2, output: 10 },
      daily_budget: { cost: 1000 },
    },
    graders: {
      polite: { type: 'forbidden', phrases: ['rude'], floor: 0.95, risk: 'critical' },
      kind: { type: 'judge', question: 'Is the reply kind?', fails_on: [{ output: 'A rude reply.' }] },
    },
  });
  const monitor = await started(serve(config));
  const start = Math.floor(Date.now() / 1000);
  const labels = { namespace: 'staging', console: monitor.url };
  const prometheus = await started(startPrometheus({ target: monitor.url, labels, ruleFiles: [RULES] }));
  const scraped = (query) => expect.poll(() => prometheus.query(query), PATIENCE).not.toEqual([]);

  await scraped('ALERTS{alertname="ShadowevalCannotTell", alertstate="pending"}');

  const change = Math.floor(Date.now() / HOUR - 25) * HOUR;
  await monitor.post([...records(change - 48 * HOUR, 240, 'v1', 'It is on its way.'), { not: 'a record' }]);
  await scraped('shadoweval_graded_total == 240');
  const [from, to] = [change - 48 * HOUR, change].map((time) => new Date(time).toISOString());
  const approval = ['--from', from, '--to', to, '--by', 'tester', '--reason', 'good days', '--config', config];
  expect(await cli(['baseline', 'approve', ...approval])).toMatchObject({ code: 0 });
  await kafka.produce(
    'interactions',
    records(change, 120, 'v2', 'A rude reply.').map((record) => JSON.stringify(record)),
  );
  await scraped('shadoweval_graded_total == 360');
  await scraped('ALERTS{alertname="ShadowevalDrift"}');
  await scraped('ALERTS{alertname="ShadowevalCriticalFailure", grader="polite"}');

  const refused = await fetch(`${monitor.url}/v1/interactions`, { method: 'POST', body: '{}\n'.repeat(100_001) });
  expect(refused.status).toBe(413);
  await scraped('ALERTS{alertname="ShadowevalRequestsRefused", alertstate="firing", status="413"}');
  await scraped('shadoweval_verdict{verdict="worse"} == 1');

  const scrape = await (await fetch(`${monitor.url}/metrics`)).text();
  const lint = spawnSync(promtool(), ['check', 'metrics'], { input: scrape, encoding: 'utf8' });
  expect(lint).toMatchObject({ status: 0, stdout: '', stderr: '' });

  for (const dashboard of Object.values(DASHBOARDS)) {
    await expect.poll(() => emptyQueries(dashboard, prometheus, start), { timeout: 10_000 }).toEqual([]);
  }

  // The rules' own tests make up their series, so they would pass with a misspelt name.
  const read = new Set(readFileSync(RULES, 'utf8').match(/(?<![:\w])shadoweval_\w+/g));
  const exported = await prometheus.query('count by (__name__) (last_over_time({__name__=~"shadoweval_.+"}[5m]))');
  for (const { metric } of exported) read.delete(metric.__name__);
  read.delete('shadoweval_drift_warning'); // exported only while one is open
  expect([...read]).toEqual(['shadoweval_forward_records_total', 'shadoweval_forward_refused_requests_total']);
});
