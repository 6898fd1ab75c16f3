import type { TextRange } from './pattern.ts';

export interface MaskedRange extends TextRange {
  kind: string;
  /** The value's usual spelling, when the text has another: `Иван` for `Ивану`. */
  spelling?: string;
}

/** Sorts spans and joins those that overlap. The first and longest names the kind; on a tie, the one found first. */
export function joinOverlaps(spans: MaskedRange[]): MaskedRange[] {
  const joined: MaskedRange[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (!last || span.start >= last.end) joined.push(span);
    else if (span.end > last.end) joined[joined.length - 1] = { kind: last.kind, start: last.start, end: span.end };
  }
  return joined;
}

/** What is left of a range around its sorted, separate spans. */
export function gapsIn(range: TextRange, spans: readonly TextRange[]): TextRange[] {
  const gaps: TextRange[] = [];
  let start = range.start;
  for (const span of spans) {
    if (span.start > start) gaps.push({ start, end: span.start });
    start = span.end;
  }
  if (range.end > start) gaps.push({ start, end: range.end });
  return gaps;
}

/** Rewrites sorted, separate ranges. A range for which `rewrite` returns nothing stays as it is. */
export function rewriteRanges<R extends TextRange>(
  text: string,
  ranges: readonly R[],
  rewrite: (range: R) => string | undefined,
): string {
  let written = '';
  let from = 0;
  for (const range of ranges) {
    const replacement = rewrite(range);
    if (replacement === undefined) continue;
    written += text.slice(from, range.start) + replacement;
    from = range.end;
  }
  return written + text.slice(from);
}
