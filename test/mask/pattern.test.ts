import { expect, test } from 'vitest';
import { compilePattern, userPattern } from '../../src/mask/pattern.ts';
import { maskSettings } from '../../src/mask/settings.ts';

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
