import { isObject, openJson, parsePath, valueAt } from '../domain/json.ts';
import { NULL_CELL } from './failed-request.ts';
import { FIELDS, type Field, GROUPS, groupMember } from './settings.ts';

/** A record under our names, with nothing checked yet. */
export type Fields = Partial<Record<Field | 'instructions' | 'shadoweval', unknown>>;

type Source = Record<string, unknown>;
type Getter = (source: Source) => unknown;

/** `known` are the fields of an export that we read. They overrule the record's own names, and the mapping both. */
export interface FieldMapper {
  fromJson(record: Source, known?: Fields): Fields;
  fromRow(row: Record<string, string>, known?: Fields): Fields;
}

export function createFieldMapper(mapping: Record<string, string>): FieldMapper {
  const mapJson = overlay(mapping, jsonGetter);
  let headers: string[] = [];
  let wasKnown: boolean | undefined;
  let mapRow = overlay({}, jsonGetter);
  return {
    fromJson: (record, known) =>
      isInOurForm(record) ? record : mapJson(record, known ? { ...record, ...known } : record),
    fromRow(row, known) {
      const names = Object.keys(row);
      const isSame = names.length === headers.length && names.every((name, index) => name === headers[index]);
      if (!isSame || wasKnown !== Boolean(known)) {
        [headers, wasKnown] = [names, Boolean(known)];
        mapRow = overlay({ ...ownColumns(names.filter((name) => !(known && name in known))), ...mapping }, (path) =>
          cellGetter(path, names),
        );
      }
      const fields = mapRow(row, { ...known });
      for (const name of FIELDS) {
        const cell = fields[name];
        // A cell cannot be null, so an empty one is absent.
        if (typeof cell === 'string') fields[name] = cell.trim() || null;
      }
      if (typeof fields.output === 'string' && NULL_CELL.test(fields.output)) fields.output = null;
      // But no answer to a question is an empty reply. A row with neither, such as a total, is no interaction.
      if (fields.output === null && fields.input !== null && !fields.messages) fields.output = '';
      return fields;
    },
  };
}

/** Marks a record that is already in our form, as a forwarder's is. A user's own record may have any of our shapes. */
export const OUR_FORM = { shadoweval: 1 } as const;

export function isInOurForm(record: Fields): boolean {
  return record.shadoweval === OUR_FORM.shadoweval;
}

function overlay(
  mapping: Record<string, string>,
  getterOf: (path: string) => Getter,
): (source: Source, base: Source) => Fields {
  const rules = Object.entries(mapping)
    .map(([name, from]) => ({ name, member: groupMember(name), get: templateGetter(from, getterOf) }))
    .sort((a, b) => Number(a.member !== undefined) - Number(b.member !== undefined));
  if (rules.length === 0) return (_source, base) => base;
  return (source, base) => {
    const fields = { ...base };
    for (const { name, member, get } of rules) {
      const value = get(source);
      if (!member) fields[name] = value;
      else if (value !== undefined) {
        const group = openJson(fields[member[0]]);
        fields[member[0]] = { ...(isObject(group) ? group : {}), [member[1]]: value };
      }
    }
    return fields;
  };
}

function templateGetter(template: string, getterOf: (path: string) => Getter): Getter {
  if (!template.includes('{')) return getterOf(template);
  const pieces = template.split(/[{}]/).map((piece, index) => (index % 2 ? getterOf(piece.trim()) : piece));
  return (source) => {
    let text = '';
    for (const piece of pieces) {
      if (typeof piece === 'string') {
        text += piece;
        continue;
      }
      const value = piece(source);
      // With a part missing, different records would get the same id.
      if (value === undefined) return undefined;
      if (value === null || value === '') return null;
      // Left as it is, for the field's own reader to refuse: as text it would be the same for many records.
      if (typeof value === 'object' || (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER))
        return value;
      text += String(value);
    }
    return text;
  };
}

/** Flat logs have keys with dots in them, so the whole path is tried as a key first. */
function jsonGetter(path: string): Getter {
  const steps = parsePath(path);
  return (source) => (Object.hasOwn(source, path) ? source[path] : valueAt(source, steps));
}

function cellGetter(path: string, headers: string[]): Getter {
  const column = (name: string): string | undefined =>
    headers.includes(name) ? name : headers.find((header) => looseName(header) === looseName(name));
  const whole = column(path);
  if (whole !== undefined) return (row) => row[whole];
  const [first = '', ...rest] = parsePath(path);
  const steps = [column(first) ?? first, ...rest];
  return (row) => valueAt(row, steps);
}

/** The columns that already bear our names, however they are capitalised. */
function ownColumns(headers: string[]): Record<string, string> {
  const mapping: Record<string, string> = {};
  for (const header of headers) {
    const [head = '', ...key] = header.split('.');
    const names: readonly string[] = key.length > 0 ? GROUPS : FIELDS;
    const field = names.find((name) => looseName(name) === looseName(head));
    const name = [field, ...key.map((step) => step.trim().toLowerCase().replace(/\s+/g, '_'))].join('.');
    if (
      field &&
      (key.length === 0 || groupMember(name)) &&
      !headers.some((other) => other === name && other !== header)
    ) {
      mapping[name] = header;
    }
  }
  return mapping;
}

function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, '');
}
