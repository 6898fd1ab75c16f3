import { parse } from 'yaml';
import { UsageError } from '../domain/errors.ts';
import type { Json, JsonObject } from '../domain/json.ts';
import { parseLabel } from '../domain/labels.ts';

/** An expectation as a person types it, in a terminal or in the console: `escalate=false`. */
function readExpectation(text: string): [string, Json] {
  const [path, value] = parseLabel(text) ?? [];
  try {
    if (path && value) return [path, parse(value)];
  } catch {
    // The remedy below covers this too.
  }
  throw new UsageError(
    "write PATH=VALUE with the value in YAML, such as escalate=false or 'confidence={at_least: 0.8}'.",
    'expect',
  );
}

export function readExpectations(texts: string[]): JsonObject {
  return Object.fromEntries(texts.map(readExpectation));
}
