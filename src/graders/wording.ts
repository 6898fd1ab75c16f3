import { gradedTurns, type Interaction, type Turn, type Unit } from '../domain/interaction.ts';
import { isObject, type Json, parseIfJson } from '../domain/json.ts';

/** The words in a value. In JSON text a line break is `\n`, whose `n` would stick to the next word. */
export function proseOf(value: Json | undefined): string {
  const structure = parseIfJson(value);
  if (Array.isArray(structure)) return structure.map(proseOf).join('\n');
  if (isObject(structure)) return Object.values(structure).map(proseOf).join('\n');
  return structure === undefined || structure === null ? '' : String(structure);
}

/** What the agent said beside its tool calls. The user saw it, so what may not be said may not be said there. */
export function asides(interaction: Interaction, unit: Unit): string[] {
  return gradedTurns(interaction, unit).flatMap((turn) => turn.tool_calls.flatMap((call) => call.said ?? []));
}

/** A value as a reason shows it: quoted, and cut to fit a line. */
export function shown(value: unknown, limit = 80): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > limit ? `${text.slice(0, limit - 1).toWellFormed()}…` : text;
}

/** Everything that the user was told in a turn, in order. */
export function saidIn(turn: Turn): string[] {
  return [...turn.tool_calls.flatMap((call) => call.said ?? []), proseOf(turn.output)];
}

/** Native `\b` knows only ASCII. The source is ours, never a user's, and is matched against folded text. */
export function wholeWords(source: string, flags = ''): RegExp {
  return new RegExp(`(?<![a-zа-я\\d])(?:${source})(?![a-zа-я\\d])`, flags);
}
