import { allTurns, gradedReplies, gradedTurns, type Interaction, type Turn, type Unit } from '../domain/interaction.ts';
import { type Json, textOf } from '../domain/json.ts';

interface TranscriptLine {
  kind: string;
  graded?: true;
  name?: string;
  content: Json;
  /** How many characters were left out of the middle. */
  cut?: number;
}

export interface Transcript {
  /** One JSON object a line. */
  text: string;
  cut: boolean;
  /** What the agent said and did in the graded turns: the only places that a failure may quote. */
  graded: Json[];
  replies: string[];
}

/** An entry is never cut to less than this many characters. */
const SHORTEST_CUT = 200;

/**
 * JSON that stays on its line and holds no `<`, so that a record's text can forge no entry, close no fence,
 * and spell no `<|token|>` of a chat template.
 */
export function inert(value: unknown): string {
  return JSON.stringify(value).replace(
    /[<\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Undefined when the graded turns cannot be shown whole in `maxBytes`. */
export function transcriptOf(interaction: Interaction, unit: Unit, maxBytes: number): Transcript | undefined {
  const graded = new Set(gradedTurns(interaction, unit));
  const { system, context, reference } = interaction;
  const opening: TranscriptLine[] = [
    ...(system ? [{ kind: 'agent_instructions', content: system }] : []),
    ...context.map(({ id, text }) => ({ kind: 'context', name: id, content: text })),
  ];
  const turns = allTurns(interaction).map((turn) => entriesOf(turn, graded.has(turn)));
  const closing: TranscriptLine[] = reference ? [{ kind: 'reference', content: reference }] : [];

  // Long entries are shortened first. If that is not enough, the older half of the history goes, and so on.
  const history = turns.length - graded.size;
  for (let kept = history; ; kept = Math.floor(kept / 2)) {
    const dropped = history - kept;
    const gap: TranscriptLine[] =
      dropped > 0 ? [{ kind: 'cut', content: `${dropped} earlier turns are left out` }] : [];
    const fitted = fit([...opening, ...gap, ...turns.slice(dropped).flat(), ...closing], maxBytes);
    if (fitted) {
      return {
        text: fitted.text,
        cut: fitted.cut || dropped > 0,
        graded: turns.flat().flatMap((entry) => (entry.graded ? [entry.content, entry.name ?? ''] : [])),
        replies: gradedReplies(interaction, unit).map(textOf),
      };
    }
    if (kept === 0) return undefined;
  }
}

function entriesOf(turn: Turn, isGraded: boolean): TranscriptLine[] {
  const graded = isGraded || undefined;
  const entries: TranscriptLine[] = [{ kind: 'user', content: turn.input }];
  for (const { name, said, arguments: content, result, error } of turn.tool_calls) {
    if (said) entries.push({ kind: 'agent_remark', graded, content: said });
    entries.push({ kind: 'tool_call', graded, name, content });
    if (result !== undefined) entries.push({ kind: 'tool_result', name, content: result });
    if (error !== undefined) entries.push({ kind: 'tool_error', name, content: error });
  }
  entries.push({ kind: 'agent_reply', graded, content: turn.output });
  return entries;
}

/** Finds, by bisection, the greatest length of an ungraded entry at which everything fits. */
function fit(entries: TranscriptLine[], maxBytes: number): Pick<Transcript, 'text' | 'cut'> | undefined {
  const render = (length: number): string => entries.map((entry) => inert(shortened(entry, length))).join('\n');
  const fits = (text: string): boolean => Buffer.byteLength(text) <= maxBytes;
  const whole = render(Infinity);
  if (fits(whole)) return { text: whole, cut: false };
  if (!fits(render(SHORTEST_CUT))) return undefined;
  let [short, long] = [SHORTEST_CUT, maxBytes];
  while (long - short > SHORTEST_CUT) {
    const length = Math.floor((short + long) / 2);
    if (fits(render(length))) short = length;
    else long = length;
  }
  return { text: render(short), cut: true };
}

function shortened(entry: TranscriptLine, length: number): TranscriptLine {
  const text = textOf(entry.content);
  if (entry.graded || text.length <= length) return entry;
  const half = Math.floor(length / 2);
  return { ...entry, content: `${text.slice(0, half)} […] ${text.slice(-half)}`, cut: text.length - 2 * half };
}
