import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { promtool } from './support/index.ts';

const RULES = 'deploy/prometheus/rules.yml';
const TESTS = 'deploy/prometheus/rules.test.yml';

const read = (path) => parse(readFileSync(path, 'utf8'));
const rules = read(RULES).groups.flatMap((group) => group.rules);
const checks = read(TESTS).tests.flatMap((each) => each.alert_rule_test);

test.each([
  ['check', RULES],
  ['test', TESTS],
])('promtool %s rules %s', (verb, file) => {
  const { status, stdout, stderr } = spawnSync(promtool(), [verb, 'rules', file], { encoding: 'utf8' });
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
