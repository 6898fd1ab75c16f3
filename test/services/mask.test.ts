import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { allTurns } from '../../src/domain/interaction.ts';
import { textOf } from '../../src/domain/json.ts';
import { exampleInteraction } from '../../src/record/decode.ts';
import { masker } from '../mask/support.ts';
import { dataFile } from './support/index.ts';

const jsonLines = (bytes) =>
  String(bytes)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const count = (texts, pattern) => texts.join('\n').match(pattern)?.length ?? 0;

describe("Presidio's sentences", () => {
  const sentences = jsonLines(readFileSync(dataFile('pii/texts.jsonl')));
  const targets = {
    EMAIL_ADDRESS: 0.99,
    CREDIT_CARD: 0.99,
    IBAN_CODE: 0.99,
    US_SSN: 0.99,
    IP_ADDRESS: 0.99,
    PHONE_NUMBER: 0.9,
  };

  test.for(Object.entries(targets))(
    '%s is covered whole, at least %f of the time',
    async ([type, target], { annotate }) => {
      const covered = sentences.flatMap(({ text, spans }) =>
        spans
          .filter((span) => span.type === type)
          .map(({ value }) => masker.find(text).some(({ start, end }) => text.slice(start, end).includes(value))),
      );
      const hits = covered.filter(Boolean).length;
      await annotate(`${hits} of ${covered.length}`);
      expect(hits / covered.length).toBeGreaterThanOrEqual(target);
    },
  );

  // The rules for names were tuned on the even lines alone.
  test('at least 55 in 100 names of the odd lines are covered whole', async ({ annotate }) => {
    const covered = sentences
      .filter((_sentence, at) => at % 2 === 1)
      .flatMap(({ text, spans }) => {
        const masked = masker.text(text).replace(/\[[A-Z_]+_\d+\]/g, ' ');
        const left = new Set(masked.match(/\p{L}+/gu));
        const names = spans.filter(({ type }) => type === 'PERSON');
        return names.map(({ value }) => !value.match(/\p{L}+/gu).some((word) => left.has(word)));
      });
    const hits = covered.filter(Boolean).length;
    await annotate(`${hits} of ${covered.length}`);
    expect(hits / covered.length).toBeGreaterThanOrEqual(0.55);
  });

  // The set leaves some people's names unlabelled, so names are held to bank queries and airline's things instead.
  test('nothing unlabelled is masked, other than as a name', () => {
    const extra = sentences.flatMap(({ text, spans }) =>
      masker
        .find(text)
        .filter(({ kind }) => kind !== 'name')
        .map(({ start, end }) => text.slice(start, end))
        .filter((found) => !spans.some(({ value }) => value.includes(found) || found.includes(value))),
    );
    expect(extra).toEqual([]);
  });
});

test('no BANKING77 query is changed', () => {
  const queries = parse(readFileSync(dataFile('bank-queries/queries.csv')), { columns: true });
  expect(queries).toHaveLength(3080);
  expect(queries.filter(({ text }) => masker.text(text) !== text)).toEqual([]);
});

describe('airline conversations', () => {
  const raw = ['sonnet-4-5', 'qwen2.5-7b', 'gpt-4o-four-weeks']
    .flatMap((name) => jsonLines(gunzipSync(readFileSync(dataFile(`airline/${name}.jsonl.gz`)))))
    .map((record) => exampleInteraction(record));
  const masked = raw.map((record) => masker.interaction(record).masked);
  const calls = (record) => allTurns(record).flatMap((turn) => turn.tool_calls);
  const results = (record) =>
    calls(record)
      .map(({ result }) => textOf(result))
      .join('\n');
  const spoken = (record) =>
    [...allTurns(record).flatMap(({ input, output }) => [input, output]), ...calls(record).map(({ said }) => said)]
      .map(textOf)
      .join('\n')
      // Mia is on the list of names, and MIA is Miami's airport.
      .replace(/\bMIA\b/g, '');
  const everything = (record) => `${spoken(record)}\n${results(record)}`;

  /** The reference is every value that a tool returned under these keys in any conversation, not only in this one. */
  function anyOf(keys) {
    const pairs = raw
      .map(results)
      .join('\n')
      .matchAll(new RegExp(`"(?:${keys})": ?"([^"]+)"`, 'g'));
    const values = new Set(Array.from(pairs, ([, value]) => value));
    return new RegExp(`(?<![a-z])(?:${[...values].join('|')})(?![a-z])`, 'gi');
  }
  const personal = {
    names: anyOf('first_name|last_name'),
    'birth dates': /\b19\d\d-\d\d-\d\d|[A-Z][a-z]+ \d\d?(?:st|nd|rd|th)?, 19\d\d/g,
    'e-mail addresses': /\w@\w/g,
  };

  test.for(Object.keys(personal))(
    'at least 95 in 100 %s that people and the agent write are masked',
    async (kind, { annotate }) => {
      const [before, after] = [raw, masked].map((all) => count(all.map(spoken), personal[kind]));
      await annotate(`${before - after} of ${before}`);
      expect(after / before).toBeLessThanOrEqual(0.05);
    },
  );

  test('at least 95 in 100 streets are masked', async ({ annotate }) => {
    const [before, after] = [raw, masked].map((all) => count(all.map(everything), anyOf('address1')));
    await annotate(`${before - after} of ${before}`);
    expect(after / before).toBeLessThanOrEqual(0.05);
  });

  test('at most 5 in 100 conversations leak', async ({ annotate }) => {
    const leaking = masked.filter((record) =>
      Object.values(personal).some((pattern) => count([spoken(record)], pattern) > 0),
    );
    await annotate(`${leaking.length} of ${raw.length}`);
    expect(leaking.length / raw.length).toBeLessThanOrEqual(0.05);
  });

  test.for([
    ['amounts', /\$\d[\d,.]*|"(?:amount|price)": ?\d+/g],
    ['travel dates', /\b2024-\d\d-\d\d|\b(?:April|May|June) \d\d?\b(?!(?:st|nd|rd|th)?,? (?:19|200))/g],
    [
      'cities',
      /\b(?:Charlotte|Austin|Orlando|Dallas|Houston|Denver|Phoenix|Seattle|Boston|Chicago|Miami|San (?:Antonio|Francisco|Diego|Jose)|New York|Los Angeles|Las Vegas|Philadelphia|Atlanta|Detroit)\b/g,
    ],
    ['cabins and tiers', /\b(?:economy|business|gold|silver|regular|insurance)\b/gi],
    ['flight, reservation and payment ids', /\b[A-Z\d]{6}\b|(?:card|certificate)_\d{7}/g],
  ])('no %s are damaged', async ([, pattern], { annotate }) => {
    const before = count(raw.map(everything), pattern);
    await annotate(`${before} checked`);
    expect(before).toBeGreaterThan(1000);
    expect(count(masked.map(everything), pattern)).toBe(before);
  });

  test('masking again changes nothing', () => {
    expect(masked.map((record) => masker.interaction(record).masked)).toEqual(masked);
  });
});
