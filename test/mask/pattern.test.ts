import * as fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { createMasker } from '../../src/mask/masker.ts';
import { compilePattern, userPattern } from '../../src/mask/pattern.ts';
import { PatternSearch } from '../../src/mask/pattern-search.ts';
import { maskSettings } from '../../src/mask/settings.ts';
import { interaction } from './support.ts';

test('matches are placed as JavaScript counts, and case folds in Russian', () => {
  expect([...compilePattern('кредит', { ignoreCase: true }).matches('😀 Кредит')]).toEqual([{ start: 3, end: 9 }]);
  expect(compilePattern('кредит').test('Кредит')).toBe(false);
});

test('\\s takes a no-break space, and lookbehind works', () => {
  expect(compilePattern('1\\s000').test('1\u00a0000')).toBe(true);
  expect([...compilePattern('(?<=no )\\d+').matches('1 no 22')]).toEqual([{ start: 5, end: 7 }]);
});

test('a pattern that would stall a backtracking engine ends', () => {
  expect(compilePattern('^(\\w+\\s?)+$').test(`${'a'.repeat(5000)}!`)).toBe(false);
});

test.each([
  ['a(?=b)', 'lookahead'],
  ['(a)\\1', 'backreference'],
  ['\\bкредит', 'only ASCII letters'],
  ['(?:loan|[а-я]+)\\b', 'only ASCII letters'],
  ['(a', 'missing closing )'],
  ['', 'empty'],
])('refuses %s', (source, message) => {
  expect(userPattern.safeParse(source).error?.issues[0].message).toContain(message);
});

test.each(['\\(?=', '[(?=]', '\\\\1', '\\bloan\\b|кредит', 'кредит|\\bloan\\b'])('accepts %s', (source) => {
  expect(userPattern.parse(source)).toBe(source);
});

test('a bad pattern or name is a config error at its place', () => {
  expect(maskSettings.safeParse({ patterns: { contract: '(' } }).error?.issues[0].path).toEqual([
    'patterns',
    'contract',
  ]);
  expect(maskSettings.safeParse({ patterns: { 'my name': 'a' } }).error?.issues[0].message).toContain('placeholder');
});

test('finds the very matches that re2js finds', async () => {
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom(
        'a',
        'b',
        'Б',
        '😀',
        '.',
        '[ab]',
        '\\s',
        '\\b',
        '\\B',
        '^',
        '$',
        '(?m:^)',
        '(?m:$)',
        '(?s:.)',
        '(?i:б)',
      ),
      fc.tuple(tie('pattern'), fc.constantFrom('', '', '|'), tie('pattern')).map((parts) => `(${parts.join('')})`),
      fc.tuple(tie('pattern'), fc.constantFrom('*', '+', '?', '*?', '+?', '{1,3}')).map(([a, b]) => `(?:${a})${b}`),
      fc.tuple(fc.constantFrom('=', '!'), fc.constantFrom('a', 'b+a', '^', '\\s|Б')).map(([a, b]) => `(?<${a}${b})`),
    ),
  }));
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'Б', '😀', ' ', '\n'), maxLength: 20 });
  await fc.assert(
    fc.property(pattern, text, (source, input) => {
      const compiled = RE2JS.compile(source, RE2JS.LOOKBEHINDS);
      const [matcher, expected] = [compiled.matcher(input), []];
      while (matcher.find()) expected.push({ start: matcher.start(), end: matcher.end() });
      expect([...new PatternSearch(compiled, input).matches()]).toEqual(expected);
    }),
    { seed: 14, numRuns: 3000 },
  );
});

test('a pattern that reads to the end of the line after every match is searched whole, within the steps allowed', () => {
  const matches = [...compilePattern('order(?:.*contract \\d+)?').matches('order '.repeat(170_000))];
  expect([matches.length, matches.at(-1)]).toEqual([170_000, { start: 1_019_994, end: 1_019_999 }]);
});

test('what is too costly to search is masked whole, and is an error to a grader', () => {
  const [source, text] = ['\\pL{1,1000}x\\d', `kx1 ${'a'.repeat(100_000)} kx2`];
  const masker = createMasker(maskSettings.parse({ patterns: { code: source } }));
  expect(masker.text(text)).toBe('[CODE_1][CODE_2]');
  expect(() => compilePattern(source).test(text.slice(3))).toThrow('Shorten its repeats');
});

test('the texts of one record share the limit, and the next record has its own', () => {
  const masker = createMasker(maskSettings.parse({ patterns: { code: '\\pL{1,1000}x\\d' } }));
  const context = Array.from({ length: 200 }, (_none, at) => ({ text: `${at} ${'a'.repeat(900)}x` }));
  const last = (items) => masker.interaction(interaction({ context: items }), {}).masked.context.at(-1).text;
  expect([last(context), last(context.slice(-1))]).toEqual([
    expect.stringMatching(/^\[CODE_\d+\]$/),
    context[199].text,
  ]);
});

test('a long text that lacks the words of a costly pattern is left alone', () => {
  const text = 'lorem ipsum '.repeat(80_000);
  expect(createMasker(maskSettings.parse({ patterns: { deal: '.{0,200}contract \\d+' } })).text(text)).toBe(text);
});
