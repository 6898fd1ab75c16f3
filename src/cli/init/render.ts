import { relative, sep } from 'node:path';
import { Document } from 'yaml';
import { JSON_SCHEMA_FILE } from '../../config/json-schema.ts';
import type { Json } from '../../domain/json.ts';
import type { ConfigProposal, Setting } from './proposal.ts';

const comment = (text: string): string => `# ${text.replace(/[\s\p{Cc}]+/gu, ' ')}`;

function inline(value: Json): string {
  const document = new Document(value, { flow: true, aliasDuplicateObjects: false });
  return document.toString({ lineWidth: 0, singleQuote: true }).trimEnd();
}

function line({ key, value, doubtful }: Setting): string {
  return `${doubtful ? '# ' : ''}${inline(key)}: ${inline(value)}`;
}

function explained(entry: Setting): string[] {
  return [...(entry.why ? [comment(entry.why)] : []), line(entry)];
}

function block(title: string, key: string, entries: Setting[]): string[] {
  if (entries.length === 0) return [];
  // A key with nothing but comments under it would be null.
  const head = `${entries.every(({ doubtful }) => doubtful) ? '# ' : ''}${key}:`;
  return [comment(title), head, ...entries.flatMap(explained).map((text) => `  ${text}`)];
}

/** The text of a config that is to stand in `folder`. */
export function render({ service, fields, settings, graders, warnings }: ConfigProposal, folder: string): string {
  const schema = relative(folder, JSON_SCHEMA_FILE).replaceAll(sep, '/');
  const blocks = [
    [comment(`yaml-language-server: $schema=${schema}`), line({ key: 'service', value: service })],
    warnings.map((warning) => comment(`CHECK: ${warning}`)),
    block('Our name on the left; on the right, where your records keep it.', 'fields', fields),
    settings.flatMap(explained),
    block('Each gives a record pass, fail, skip or error. Other types: docs/graders.md.', 'graders', graders),
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n')}\n`;
}
