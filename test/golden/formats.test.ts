import { parse as parseCsv } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { parsePath, valueAt } from '../../src/domain/json.ts';
import { render } from '../../src/golden/formats.ts';
import { leftOutOfPromptfoo } from '../../src/golden/promptfoo.ts';
import { expectationScript, forbiddenScript } from '../../src/golden/promptfoo-scripts.ts';
import { firstBreach } from '../../src/graders/expectation.ts';
import { phraseFinder } from '../../src/graders/phrases.ts';
import { proseOf } from '../../src/graders/wording.ts';
import { golden, project } from './support.ts';

const RUNS = { seed: 5, numRuns: 3000 };
const run = (script, output) => new Function('output', script)(output);

it('keeps formulas inert in CSV, and the rest as it is', () => {
  const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1'];
  const plain = 'Верните "комиссию",\nпожалуйста';
  const cases = [...formulas, plain].map((query) => golden('a', { query, reference: query }));
  const rows = parseCsv(render('csv', cases, project().config), { bom: true, columns: true });
  const wanted = [...formulas.map((text) => `'${text}`), plain];
  expect(rows.map(({ query }) => query)).toEqual(wanted);
  expect(rows.map(({ reference }) => reference)).toEqual(wanted);
});

it('says what promptfoo will not check', () => {
  const { config } = project();
  const cases = [golden('sum', { expect: { total: { equals: { path: 'parts' } } }, forbidden: [] })];
  expect(leftOutOfPromptfoo(cases, config)).toEqual([
    expect.stringContaining('graders (polite)'),
    expect.stringContaining('sum: expect total'),
    expect.stringContaining('any answer passes'),
  ]);
  expect(parse(render('promptfoo', cases, config))[0].metadata.left_out).toContain('expect total');
});

it("gives promptfoo the gate's verdict on an expectation", async () => {
  const scalar = fc.constantFrom(1, '1', '01', 0.5, '0.50', 'a', '{{ a }}', '', true, 'true', null);
  const operand = fc.oneof(scalar, fc.constant({ policy: 'limit' }));
  const rule = fc.oneof(
    fc.record({ equals: operand }),
    fc.record({ one_of: fc.array(operand, { minLength: 1, maxLength: 2 }) }),
    fc.record({ at_least: fc.constantFrom(0, 1), at_most: fc.constant({ policy: 'limit' }) }),
  );
  const answer = scalar.chain((a) => fc.constantFrom({ a }, { a: [2, a] }, { a: JSON.stringify([a]) }, {}));
  const path = fc.constantFrom('a', 'a[0]', 'a.-1', 'a.length');
  const policy = { limit: 1 };
  await fc.assert(
    fc.property(rule, answer, path, (wanted, root, at) => {
      const passes = !firstBreach(valueAt(root, parsePath(at)), wanted, { policy, root });
      expect(run(expectationScript(at, wanted, policy), JSON.stringify(root))).toBe(passes);
    }),
    RUNS,
  );
});

it("gives promptfoo the gate's verdict on a forbidden phrase", async () => {
  const unit = fc.constantFrom(..."aAеЁ *\n’'.{#}\\");
  const phrase = fc.string({ unit, minLength: 1, maxLength: 3 }).filter((text) => /[^*\s]/.test(text));
  const reply = fc.string({ unit }).chain((text) => fc.constantFrom(text, JSON.stringify({ reply: [text] })));
  await fc.assert(
    fc.property(phrase, reply, (written, output) => {
      expect(run(forbiddenScript([written]), output)).toBe(!phraseFinder([written])(proseOf(output)));
    }),
    RUNS,
  );
});
