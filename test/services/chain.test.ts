import { expect, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { writeConfig } from '../support/monitor.ts';
import { startAlertmanager, startKafka, startPrometheus } from './support/index.ts';
import { started, startWebhook } from './support/servers.ts';

const PATIENCE = { timeout: 60_000, interval: 200 };
const HOUR = 3_600_000;
const INTENTS = ['refund', 'balance'];
const EMAIL = 'anna.k@example.com';

/** One-turn synthetic conversations, five an hour, in both intents by turns. */
const conversations = (from, count, reply) =>
  Array.from({ length: count }, (_none, index) => {
    const time = from + (index * HOUR) / 5;
    const intent = INTENTS[index % 2];
    return JSON.stringify({
      request_id: `req-${time}`,
      conversation_id: `conv-${time}`,
      timestamp: time,
      input: `Question ${index} about my ${intent}. Write to ${EMAIL}.`,
      output: reply(intent),
      slices: { intent },
    });
  });

test('a regression in Kafka reaches the webhook through Prometheus and Alertmanager, and its failures are queued', async () => {
  const kafka = await started(startKafka());
  await kafka.createTopic('interactions', 2);
  const judge = await started(startJudgeServer(({ graded }) => ({ pass: !graded.includes('tax law') })));
  const config = writeConfig({
    service: 'bank',
    kafka: { brokers: kafka.brokers, topics: ['interactions'] },
    independent: false,
    slices: ['intent'],
    judge: { base_url: judge.url, model: judge.model },
    graders: {
      cites: { type: 'regex', pattern: '\\[kb-\\d+\\]', floor: 0.95 },
      polite: { type: 'forbidden', phrases: ['rude'] },
      honest: {
        type: 'judge',
        question: 'Is every reason that the agent gives supported?',
        fails_on: [{ output: 'Because of a new tax law.' }],
      },
    },
  });
  const monitor = await started(serve(config));
  const webhook = await started(startWebhook());
  const alertmanager = await started(startAlertmanager({ webhook: webhook.url }));
  const prometheus = await started(
    startPrometheus({
      target: monitor.url,
      ruleFiles: ['deploy/prometheus/rules.yml'],
      alertmanager: alertmanager.url,
    }),
  );
  const run = async (...args) => {
    const result = await cli([...args, '--config', config, '--json']);
    expect(result.code, result.stderr).toBe(0);
    return result.json();
  };
  const graded = (count) =>
    expect
      .poll(async () => (await monitor.status()).counts, PATIENCE)
      .toMatchObject({ received: count, graded: count });

  // Two good days are approved, and Prometheus sees every series at rest.
  const good = 'Here is the rule [kb-12].';
  const change = Math.floor(Date.now() / HOUR - 25) * HOUR;
  const start = change - 48 * HOUR;
  await kafka.produce(
    'interactions',
    conversations(start, 240, () => good),
  );
  await graded(240);
  const [from, to] = [start, change].map((time) => new Date(time).toISOString());
  await run('baseline', 'approve', '--from', from, '--to', to, '--by', 'tester', '--reason', 'good days');
  await expect.poll(() => prometheus.query('shadoweval_baseline_approved_timestamp_seconds'), PATIENCE).toHaveLength(1);
  expect(await prometheus.query('shadoweval_drift_alert == 0')).toHaveLength(9);
  expect(webhook.alerts).toEqual([]);

  // For a day, every refund is refused with an invented reason and no source.
  await kafka.produce(
    'interactions',
    conversations(change, 120, (intent) => (intent === 'refund' ? 'No, because of a new tax law.' : good)),
  );
  await graded(360);
  const pages = () =>
    new Set(
      webhook.alerts.map(({ status, labels }) => `${status} ${labels.alertname} ${labels.grader} ${labels.slice}`),
    );
  await expect
    .poll(pages, PATIENCE)
    .toEqual(
      new Set([
        'firing ShadowevalBelowFloor cites all',
        'firing ShadowevalDrift cites all',
        'firing ShadowevalDrift cites intent=refund',
        'firing ShadowevalDrift honest all',
        'firing ShadowevalDrift honest intent=refund',
      ]),
    );
  for (const { labels, annotations } of webhook.alerts) {
    expect(labels).toMatchObject({ service: 'bank', severity: 'critical' });
    expect(annotations.description).toContain(labels.grader);
  }

  const cases = await run('cases', 'list');
  expect(cases.sort((a, b) => a.grader.localeCompare(b.grader))).toMatchObject([
    { grader: 'cites', slice: { intent: 'refund' }, count: 60 },
    { grader: 'honest', slice: { intent: 'refund' }, count: 60 },
  ]);
  expect(JSON.stringify(judge.requests)).toContain('Write to');
  expect(JSON.stringify(judge.requests)).not.toContain(EMAIL);
});
