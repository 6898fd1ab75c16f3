import { RE2JS } from 're2js';
import { z } from 'zod';
import { messageOf, UsageError } from '../domain/errors.ts';
import { PatternSearch, TooCostly } from './pattern-search.ts';

/** Positions in UTF-16 units, as `slice` takes them. */
export interface TextRange {
  start: number;
  end: number;
}

export interface Pattern {
  test(text: string): boolean;
  matches(text: string): Iterable<TextRange>;
}

/** One escape, one character class, the start of a lookahead or any other character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\]){0,1000}\]|\(\?[=!]|./gsu;
const NON_ASCII_LETTER = /(?![a-zA-Z])\p{L}/u;
const GROUPING = /^[()?:+*]$/;

/** The library is quicker to say whether there is a match, but cannot be stopped. At worst it takes this many steps. */
const MOST_UNCOUNTED_STEPS = 5_000_000;

let spending: Map<RE2JS, { steps: number; uncounted: number }> | undefined;

/** Within `work`, each pattern has one limit for all texts together, so that many short ones cost no more than one long. */
export function asOneSearch<T>(work: () => T): T {
  const outer = spending;
  spending = outer ?? new Map();
  try {
    return work();
  } finally {
    spending = outer;
  }
}

interface PatternOptions {
  ignoreCase?: boolean;
  /** For masking: what is too costly to search counts as one match. Otherwise it throws `TooCostly`. */
  failsSafe?: boolean;
}

/** Compiles a user's pattern for a search that takes linear time on any text. Throws `UsageError` with the remedy. */
export function compilePattern(
  source: string,
  { ignoreCase = false, failsSafe = false }: PatternOptions = {},
): Pattern {
  const problem = unsupported(source);
  if (problem) throw new UsageError(problem);
  const flags = (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) | (/\(\?<[=!]/.test(source) ? RE2JS.LOOKBEHINDS : 0);
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(RE2JS.translateRegExp(source), flags);
  } catch (error) {
    throw new UsageError(`${messageOf(error)}. Use RE2 syntax, and put \\ before a character that is meant literally`);
  }
  const spent = (): { steps: number; uncounted: number } => {
    const none = { steps: 0, uncounted: 0 };
    return spending?.getOrInsert(compiled, none) ?? none;
  };
  function* matches(text: string): Generator<TextRange> {
    let searched = 0;
    try {
      for (const match of new PatternSearch(compiled, text, spent()).matches()) {
        yield match;
        searched = match.end;
      }
    } catch (error) {
      if (!(failsSafe && error instanceof TooCostly)) throw error;
      yield { start: searched, end: text.length };
    }
  }
  const size = compiled.programSize();
  return {
    test(text) {
      const sum = spent();
      sum.uncounted += text.length * size;
      return sum.uncounted <= MOST_UNCOUNTED_STEPS ? compiled.test(text) : !matches(text).next().done;
    },
    matches,
  };
}

/** A pattern in the config. It stays a string, so that fingerprints can cover it. */
export const userPattern = z
  .string()
  .min(1, 'expected a pattern, but it is empty')
  .superRefine((source, context) => {
    try {
      compilePattern(source);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

function unsupported(source: string): string | undefined {
  const tokens: string[] = source.match(TOKEN) ?? [];
  if (tokens.some((token) => token === '(?=' || token === '(?!')) {
    return 'lookahead, (?=…) or (?!…), is not supported, since patterns run in linear time. Match that text itself, or use two patterns';
  }
  if (tokens.some((token) => /^\\[1-9k]$/.test(token))) {
    return 'a backreference, such as \\1, is not supported, since patterns run in linear time. Write out the alternatives';
  }
  const parts = tokens.filter((token) => !GROUPING.test(token));
  const besideLetter = (at: number): boolean => NON_ASCII_LETTER.test((parts[at - 1] ?? '') + (parts[at + 1] ?? ''));
  if (parts.some((token, at) => token === '\\b' && besideLetter(at))) {
    return '\\b knows only ASCII letters, so beside this letter it would miss whole words. Write (?:^|[^\\p{L}\\p{N}]) before the word and (?:$|[^\\p{L}\\p{N}]) after it';
  }
  if (parts.some((token, at) => token === '\\w' && besideLetter(at))) {
    return '\\w knows only ASCII letters, so it would miss the rest of this word. Write \\p{L}';
  }
  return undefined;
}
