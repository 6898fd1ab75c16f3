import { parseIfJson } from '../../domain/json.ts';
import { type KeyField, NO_FIELD, type PersonalKeys, WRAPPER } from '../keys.ts';
import { asKey, type Entry, isVagueName, personalCells, personalEntries, type Row } from './entries.ts';

/** An object or a list. */
interface Container extends Slot {
  start: number;
  isObject: boolean;
  size: number;
}

/** Where a value stands in the object or list that holds it. */
interface Slot {
  container?: Container;
  index: number;
  field: KeyField;
}

/** A key, string or number in a JSON text. Its `text` is decoded. */
export interface Leaf extends Entry, Slot {
  role: 'key' | 'string' | 'number';
}

const NUMBER_CHARACTERS = '0123456789.eE+-';
const TYPE_KEY = new RegExp(`^(?:${WRAPPER})$`, 'i');
const ROW_KEY = /^(?:row|values|data|cells|f)$/;
const HEADER_KEY = /(?:columns?|cols|fields|headers?|keys|schema|row ?type|column info)(?: names)?$/;

/**
 * Reads valid JSON without building it. Parsing and writing it again would round a 19-digit number, drop a repeated
 * key and change the layout of clean text.
 */
export function leavesOf(json: string, root: KeyField, keys: PersonalKeys): Leaf[] {
  const leaves: Leaf[] = [];
  let container: Container = { start: -1, field: root, isObject: false, size: 1, index: 0 };
  let field = root;
  let expectsKey = false;
  let hidesKeys = false;
  for (let start = 0, end = 1; start < json.length; start = end++) {
    const character = json.charAt(start);
    const index = container.size - 1;
    if (character === '"') {
      let escaped = false;
      for (; json[end] !== '"'; end++) {
        if (json[end] !== '\\') continue;
        escaped = true;
        end++;
      }
      end++;
      const text: string = escaped ? JSON.parse(json.slice(start, end)) : json.slice(start + 1, end - 1);
      if (expectsKey) {
        leaves.push({ role: 'key', text, field: NO_FIELD, start, end, container, index });
        field = keys.field(text, container.field);
      } else {
        leaves.push({ role: 'string', text, field, start, end, container, index });
        if (!field.kind && (field.pair === 'label' || !container.isObject))
          hidesKeys ||= isVagueName(field) || asKey(text, keys).kind !== undefined;
      }
      expectsKey = false;
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      while (NUMBER_CHARACTERS.includes(json[end] ?? ' ')) end++;
      leaves.push({ role: 'number', text: json.slice(start, end), field, start, end, container, index });
    } else if (character === '{' || character === '[') {
      container = { start, field, isObject: character === '{', size: 1, container, index };
      expectsKey = container.isObject;
    } else if (character === '}' || character === ']') {
      container = container.container ?? container;
    } else if (character === ',') {
      container.size++;
      field = container.field;
      expectsKey = container.isObject;
    }
  }
  if (hidesKeys) findHiddenKeys(leaves, keys);
  return leaves;
}

/** Gives a leaf the key that is written as a value: in a table's header, or in a pair such as `{name, value}`. */
function findHiddenKeys(leaves: Leaf[], keys: PersonalKeys): void {
  type Value = Entry & { leaf: Leaf };
  const groups = new Map<Container, Value[]>();
  const rows = new Map<Container, Row<Value>>();
  for (const leaf of leaves.filter(({ role }) => role !== 'key')) {
    const { container } = leaf;
    // `{"S": "Omar"}` stands for "Omar".
    const isWrapped = container?.isObject && container.size === 1 && TYPE_KEY.test(leaf.field.key);
    const slot = isWrapped ? container : leaf;
    const value = { text: leaf.text, start: leaf.start, end: leaf.end, field: slot.field, leaf };
    const place = ({ container, index }: Slot): void => {
      if (container) rows.getOrInsertComputed(container, () => new Array(container.size))[index] = value;
    };
    const holder = slot.container as Container;
    if (!holder.isObject) place(slot);
    // `"columns": [{"name": "dob"}]`
    else if (leaf.field.key === 'name' && !holder.container?.isObject && HEADER_KEY.test(holder.field.key))
      place(holder);
    if (holder.isObject) groups.getOrInsert(holder, []).push(value);
    // `"values": ["Omar"]` and `"values": [{"value": "Omar"}]` belong with the label beside them.
    const list = holder.isObject ? holder.container : holder;
    if (list?.field.pair === 'value' && !list.isObject && list.container && slot.field.pair === 'value')
      groups.getOrInsert(list.container, []).push(value);
  }
  const isHeader = ({ field }: Container): number => Number(HEADER_KEY.test(field.key));
  const table = [...rows].sort(([a], [b]) => isHeader(b) - isHeader(a));
  const found = [
    ...[...groups.values()].flatMap((group) => personalEntries(group, keys)),
    ...[...Map.groupBy(table, ([{ size }]) => size).values()].flatMap((same) =>
      personalCells(
        same
          .filter(([list]) => isHeader(list) || !list.container?.isObject || ROW_KEY.test(list.field.key))
          .map(([, row]) => row),
        keys,
      ),
    ),
  ];
  for (const { leaf, field } of found) leaf.field = field;
}

function jsonAround(text: string): string | undefined {
  const start = text.search(/\{\s*"|\[\s*["{[]|"[^"]*\\"/);
  const end = text[start] === '"' ? text.lastIndexOf('"') : Math.max(text.lastIndexOf('}'), text.lastIndexOf(']'));
  const json = `[${text.slice(start, end + 1)}]`;
  return start >= 0 && end > start && parseIfJson(json) !== json ? json : undefined;
}

/** The JSON inside other text, such as an error's body or the lines of a log, each as a list of one value. */
export function embeddedJson(text: string): string[] {
  if (!['{', '[[', '\\"'].some((mark) => text.includes(mark)) || !/\{\s*\\*"|\[\s*\[|\\"/.test(text)) return [];
  const whole = jsonAround(text);
  return whole ? [whole] : text.includes('\n') ? text.split('\n').flatMap((line) => jsonAround(line) ?? []) : [];
}
