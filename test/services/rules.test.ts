import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { promtool, startAlertmanager } from './support/index.ts';
import { started, startWebhook } from './support/servers.ts';

const RULES = 'deploy/prometheus/rules.yml';
const TESTS = 'deploy/prometheus/rules.test.yml';

const read = (path) => parse(readFileSync(path, 'utf8'));
const rules = read(RULES).groups.flatMap((group) => group.rules.filter((rule) => rule.alert));
const checks = read(TESTS).tests.flatMap((each) => each.alert_rule_test);

test.each([`test rules ${TESTS}`, 'check config deploy/prometheus/prometheus.yml'])('promtool %s', (command) => {
  const { status, stdout, stderr } = spawnSync(promtool(), command.split(' '), { encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
});

test.each(rules)('$alert is in mixin style, and is tested both firing and silent', (rule) => {
  expect(rule).toMatchObject({
    alert: expect.stringMatching(/^Shadoweval[A-Z][A-Za-z]+$/),
    labels: { severity: expect.stringMatching(/^(critical|warning|info)$/) },
    annotations: { summary: expect.not.stringContaining('{{'), description: expect.stringContaining('{{') },
  });
  const fires = checks.filter(({ alertname }) => alertname === rule.alert).map((each) => each.exp_alerts.length > 0);
  expect(new Set(fires)).toEqual(new Set([true, false]));
});

test.each(rules)(
  '$alert has a section in the runbook, and links to it and to the console',
  ({ alert, annotations }) => {
    expect(readFileSync('docs/runbook.md', 'utf8')).toContain(`\n### ${alert}\n`);
    expect(annotations.runbook).toBe(`docs/runbook.md#${alert.toLowerCase()}`);
    expect(annotations.console_url).toMatch(/^\{\{ or \$labels\.console .+?\}\}\/#\//);
  },
);

test('the Alertmanager example sends one page for an incident, and keeps agents and warnings apart', async () => {
  const config = read('deploy/alertmanager/alertmanager.yml');
  config.route.group_wait = '1s';
  const webhook = await started(startWebhook());
  const alertmanager = await started(startAlertmanager({ webhook: webhook.url, config }));
  const alert = (alertname, service, grader, slice) => ({
    labels: { alertname, service, grader, slice, ...rules.find((rule) => rule.alert === alertname).labels },
  });
  const response = await fetch(`${alertmanager.url}/api/v2/alerts`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify([
      alert('ShadowevalDrift', 'bank', 'cites', 'all'),
      alert('ShadowevalDrift', 'bank', 'cites', 'intent=refund'),
      alert('ShadowevalDrift', 'bank', 'honest', 'intent=refund'),
      alert('ShadowevalBelowFloor', 'bank', 'cites', 'all'),
      alert('ShadowevalCriticalFailure', 'bank', 'no_leaks'),
      alert('ShadowevalDriftWarning', 'bank', 'honest', 'all'),
      alert('ShadowevalJudgeMoved', 'bank', 'honest'),
      alert('ShadowevalDrift', 'shop', 'cites', 'all'),
      alert('ShadowevalDriftWarning', 'travel', 'cites', 'all'),
    ]),
  });
  expect(response.status).toBe(200);
  const sent = () =>
    webhook.notifications
      .map(({ receiver, groupLabels, alerts }) => `${receiver} ${groupLabels.service} ${alerts.length}`)
      .sort();
  await expect
    .poll(sent, { timeout: 20_000 })
    .toEqual(['pager bank 5', 'pager shop 1', 'working-hours bank 1', 'working-hours travel 1']);
});
