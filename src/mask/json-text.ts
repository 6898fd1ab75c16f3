import { type KeyField, NO_FIELD, type PersonalKeys } from './keys.ts';
import type { TextRange } from './pattern.ts';

/** A key, string or number in a JSON text. */
export interface Leaf extends TextRange {
  role: 'key' | 'string' | 'number';
  /** Decoded, for a key or a string. */
  text: string;
  field: KeyField;
  /** Where the object or list that holds it starts. */
  container: number;
}

const NUMBER_CHARACTERS = '0123456789.eE+-';

/**
 * Reads valid JSON without building it. Parsing and writing it again would round a 19-digit number, drop a repeated
 * key and change the layout of clean text.
 */
export function leavesOf(json: string, root: KeyField, keys: PersonalKeys): Leaf[] {
  const leaves: Leaf[] = [];
  const outer: { start: number; field: KeyField; isObject: boolean }[] = [];
  let open = { start: -1, field: root, isObject: false };
  let field = root;
  let expectsKey = false;
  for (let start = 0, end = 1; start < json.length; start = end++) {
    const character = json.charAt(start);
    if (character === '"') {
      let escaped = false;
      for (; json[end] !== '"'; end++) {
        if (json[end] !== '\\') continue;
        escaped = true;
        end++;
      }
      end++;
      const text: string = escaped ? JSON.parse(json.slice(start, end)) : json.slice(start + 1, end - 1);
      leaves.push({
        role: expectsKey ? 'key' : 'string',
        text,
        field: expectsKey ? NO_FIELD : field,
        start,
        end,
        container: open.start,
      });
      if (expectsKey) field = keys.field(text, open.field);
      expectsKey = false;
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      while (NUMBER_CHARACTERS.includes(json[end] ?? ' ')) end++;
      leaves.push({ role: 'number', text: json.slice(start, end), field, start, end, container: open.start });
    } else if (character === '{' || character === '[') {
      outer.push(open);
      open = { start, field, isObject: character === '{' };
      expectsKey = open.isObject;
    } else if (character === '}' || character === ']') {
      open = outer.pop() ?? open;
    } else if (character === ',') {
      field = open.field;
      expectsKey = open.isObject;
    }
  }
  return leaves;
}
