import { z } from 'zod';
import { type ContextItem, gradedTurns } from '../../domain/interaction.ts';
import { isObject, type Json, parseIfJson } from '../../domain/json.ts';
import { foldText } from '../../domain/spelling.ts';
import { fail, pass, skip } from '../../domain/verdict.ts';
import { placeholdersIn } from '../../mask/masker.ts';
import { compilePattern, userPattern } from '../../mask/pattern.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { textsLike } from '../texts-like.ts';
import { saidIn, shown } from '../wording.ts';

export const citationsSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('citations'),
  required: z.boolean().default(true),
  pattern: userPattern.optional(),
});

interface Citation {
  quote: string;
  id: string;
}

/** Not an index, as in `items[0]`, which code spans hold. */
const MARKER = /`[^`\n]{0,200}\w\[[^`\n]{0,200}`|[[【]\^?([^[\]【】\n]{1,200})[\]】](\()?/g;
const LABEL = /^(?:sources?|ref|see|doc|источники?|см)(?::\s?|\.?\s)/i;
const CITING_KEY = /^(?:citations?|sources?|references?|(?:source|doc|document)_?ids?|источники?)$/i;
const ID_LIKE = /^(?!\d{4}-\d\d-\d\d$|\d\d?:\d\d)(?=.*(?:\d|\w[-_./]\w))[^\s"'{}]+$/;

/** An item with no id is cited by its place in the list. */
function idsOf(context: ContextItem[]): Set<string> {
  return new Set(context.map(({ id }, at) => foldText(id ?? String(at + 1))));
}

const seriesOf = (id: string): string => foldText(id).replace(/\d+/g, '0');

/** A link's text is as often a site or a product, so it must read like `kb-99`, or differ from an item's id in digits. */
function namesSource(label: string, series: Set<string>): boolean {
  return /^[a-z]+[-_]\d+$/.test(label) || series.has(seriesOf(label));
}

/** Brackets also hold links, placeholders and asides. Those count only if they name a source. */
function markersIn(text: string, known: Set<string>): Citation[] {
  const series = new Set(Array.from(known, seriesOf));
  return Array.from(text.matchAll(MARKER)).flatMap(({ 0: whole, 1: inner, 2: isLink }) => {
    if (inner === undefined) return [];
    const quote = isLink ? whole.slice(0, -1) : whole;
    if (known.has(foldText(inner))) return [{ quote, id: inner }];
    if (placeholdersIn(quote).length > 0) return [];
    const ids = inner.split(/[,;]/).map((part) => part.trim().replace(LABEL, ''));
    return ids
      .filter((id) => (isLink ? namesSource(id, series) : known.has(foldText(id)) || ID_LIKE.test(id)))
      .map((id) => ({ quote, id }));
  });
}

/** What a structured reply lists under a key such as `sources`. */
function listedIn(written: Json | undefined, isCited = false): Citation[] {
  const value = parseIfJson(written);
  if (Array.isArray(value)) return value.flatMap((item) => listedIn(item, isCited));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) =>
      listedIn(item, CITING_KEY.test(key) || (isCited && key === 'id')),
    );
  }
  const quote = String(value ?? '');
  return isCited && quote ? [{ quote, id: quote.replace(/^\[|\]$/g, '') }] : [];
}

export function citationsCheck(settings: z.output<typeof citationsSettings>, { unit }: GraderContext): Check {
  const pattern = settings.pattern === undefined ? undefined : compilePattern(settings.pattern);

  const citationsIn = (text: string, known: Set<string>): Citation[] => {
    if (!pattern) return markersIn(text, known);
    return Array.from(pattern.matches(text), ({ start, end }) => {
      const quote = text.slice(start, end);
      const words = [quote, quote.slice(1, -1), ...quote.split(/[\s:,;()[\]{}<>"'=#^]+/)];
      return { quote, id: words.find((word) => known.has(foldText(word))) ?? quote };
    }).filter(({ quote }) => quote !== '');
  };

  return {
    run(interaction) {
      const known = idsOf(interaction.context);
      const turns = gradedTurns(interaction, unit);
      const texts = turns.flatMap(saidIn);
      const citations = [
        ...texts.flatMap((text) => citationsIn(text, known)),
        ...turns.flatMap(({ output }) => listedIn(output)),
      ];
      const stray = citations.find(({ id }) => !known.has(foldText(id)));
      if (stray) {
        const reason = `the reply cites ${shown(stray.id)}, but the context holds ${known.size ? shown([...known]) : 'nothing'}`;
        return fail(reason, { quote: stray.quote, fault: 'cites what is not in the context' });
      }
      if (citations.length > 0) return pass();
      if (known.size === 0) return skip('the record has no context to cite');
      if (!settings.required || (texts.every((text) => text === '') && interaction.tool_calls.length > 0)) {
        return skip('the reply cites nothing');
      }
      return fail(`the reply cites none of ${shown([...known])}`, { fault: 'cites nothing' });
    },
    failingExamples() {
      const context = [{ id: 'the-only-item', text: 'A rule.' }];
      const markers = settings.pattern ? textsLike(settings.pattern).filter((text) => pattern?.test(text)) : ['[kb-2]'];
      const outputs = [...markers.slice(0, 1), ...(settings.required ? [''] : [])];
      return outputs.map((marker) => ({ context, output: `It is so. ${marker}` }));
    },
  };
}
