import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { scratch } from '../support/monitor.ts';

const MINIMAL = 'service: bank\ngraders:\n  polite: { type: forbidden, phrases: [rude] }\n';

function load(text, environment = {}, folder = scratch()) {
  writeFileSync(join(folder, 'shadoweval.yaml'), text);
  return loadConfig(join(folder, 'shadoweval.yaml'), environment);
}

test('a service and a grader are enough, and paths start at the file', () => {
  const folder = scratch();
  expect(load(MINIMAL, {}, folder)).toMatchObject({
    database: join(folder, 'shadoweval.db'),
    http: { host: '127.0.0.1', port: 8470 },
    sample: { rate: 0.05 },
    unit: 'turn',
  });
});

test('each service reads Kafka in a group of its own', () => {
  expect(load(`${MINIMAL}kafka: { brokers: ['localhost:9092'], topics: [t] }`).kafka.group).toBe('shadoweval-bank');
});

test.each([
  ['sampel: { rate: 1 }', /line 4: unknown key "sampel". Did you mean "sample"\?/],
  ['sample:\n  rate: 5', /line 5: sample.rate: expected a share from 0 to 1/],
  ['sample:\n  slices: { transfer: 1 }', /line 5: .*write a slice as key=value/],
  ['slices: intent', /line 4: slices: expected a list/],
  ['unit: turns', /line 4: unit: unknown value. Did you mean "turn"\?/],
  ['retention: { text: 30 }', /line 4: retention.text: expected a duration with its unit/],
  ['  a: { type: regexp }', /line 4: graders.a.type: unknown type "regexp". Did you mean "regex"\?/],
  ['  a:\n    type: regex\n    patern: x', /line 6: graders.a: unknown key "patern". Did you mean "pattern"\?/],
  ["  a: { type: regex, pattern: '(?=x)' }", /line 4: graders.a.pattern: .*ookahead/],
  ['  a: { type: field, path: decision, equals: 1 }', /line 4: .*for example output.decision/],
  ['  a: { type: field, path: output.x }', /line 4: .*expects nothing/],
  [
    '  a: { type: field, path: output.x, equals: { policy: perod } }\npolicy: { period: 1 }',
    /line 4: .*Did you mean "period"/,
  ],
  ['  a: { type: judge, question: Good? }', /line 4: graders.a: nothing shows that this grader can fail/],
  ['  a: { type: judge, question: Good?, fails_on: [{ output: x }] }', /line 4: graders.a: this grader needs a judge/],
  ['  polite: { type: tool }', /line 4: Map keys must be unique/],
  ["  a: { type: forbidden, phrases: 'x, y' }", /line 4: graders.a.phrases: expected a list/],
  ["  a: { type: regex, pattern: 'гарантир\\w+' }", /line 4: .*knows only ASCII/],
  ['  a: { type: regex, pattern: x, when: { intnet: a } }\nslices: [intent]', /line 4: .*Did you mean "intent"/],
  ['  a: { type: metric, metric: m, worse: higher, silence: true }', /line 4: .*every record would fail/],
  ['database: ${NOWHERE}', /line 4: the environment has no NOWHERE/],
])('%j is refused with its line and a remedy', (text, message) => {
  expect(() => load(MINIMAL + text)).toThrow(message);
});

test('an empty file says what is required', () => {
  expect(() => load('')).toThrow(/service: is required.*\n.*graders: is required/);
});

test('a variable is a value, and never structure', () => {
  const config = load(`${MINIMAL}http:\n  port: \${PORT}\npolicy:\n  a: \${A}\n  b: '\${PORT}'\n  c: \${C:-none}`, {
    PORT: '9000',
    A: 'x\nunit: conversation',
  });
  expect(config).toMatchObject({
    http: { port: 9000 },
    unit: 'turn',
    policy: { a: 'x\nunit: conversation', b: '9000', c: 'none' },
  });
});

test('a config saved on Windows reads the same', () => {
  const folder = scratch();
  const windows = Buffer.from(`\ufeff${MINIMAL.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(load(windows, {}, folder)).toEqual(load(MINIMAL, {}, folder));
});
