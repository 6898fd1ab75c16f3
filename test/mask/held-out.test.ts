import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { masker } from './support.ts';

// Synthetic support messages, written and labelled by a model that had not seen the rules. ⟦…⟧ is a name, and ⟪…⟫ an
// address. They measure the rules only for as long as nobody tunes a rule to them.
const linesOf = (name) =>
  readFileSync(new URL(`held-out/${name}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
const unmarked = (text) => text.replace(/[⟦⟧⟪⟫]/g, '');

function isCoveredWhole(line, { 0: marked, index }) {
  const spans = masker.find(unmarked(line));
  const from = unmarked(line.slice(0, index)).length;
  const letters = [...unmarked(marked).matchAll(/[\p{L}\d]/gu)].map((letter) => from + letter.index);
  return letters.every((at) => spans.some(({ start, end }) => start <= at && at < end));
}

test.for([
  ['ru', 'names', 0.8],
  ['en', 'names', 0.55],
  ['ru', 'addresses', 0.8],
  ['en', 'addresses', 0.7],
])('%s: %s are covered whole, at least %f of the time', async ([file, kind, least], { annotate }) => {
  const marks = kind === 'names' ? /⟦.*?⟧/g : /⟪.*?⟫/g;
  const covered = linesOf(file).flatMap((line) =>
    Array.from(line.matchAll(marks), (mark) => isCoveredWhole(line, mark)),
  );
  const hits = covered.filter(Boolean).length;
  await annotate(`${hits} of ${covered.length}`);
  expect(hits / covered.length).toBeGreaterThanOrEqual(least);
});

test.for(['ru-clean', 'en-clean'])(
  '%s: at most a fifth of the lines with lookalikes change',
  async (file, { annotate }) => {
    const lines = linesOf(file);
    const changed = lines.filter((line) => masker.text(line) !== line).length;
    await annotate(`${changed} of ${lines.length}`);
    expect(changed / lines.length).toBeLessThanOrEqual(0.2);
  },
);
