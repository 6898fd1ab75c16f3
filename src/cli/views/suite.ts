import { formatNumber, percent, plural } from '../../domain/format.ts';
import type { SuiteCheck } from '../../golden/check.ts';
import type { Exported, TakenBack } from '../../golden/export.ts';
import type { Generation } from '../../golden/generate.ts';
import { bullets, page, printable, section, table } from '../terminal.ts';

interface Notes {
  left_out?: string[];
  taken_back: TakenBack[];
}

const HEADINGS = {
  written: 'Written',
  updated: 'Updated, since nobody had edited them',
  edited: 'Kept, since a person has edited them',
  moved: 'Kept where a person has moved them',
  outdated:
    'NOT exported: accepted anew, but the earlier file was edited. Move that away, export, and carry the edits over',
  blocked: 'NOT exported: another case has the file. Rename that file',
};

const inFiles = (cases: TakenBack[]): string => bullets(cases.map(({ id, file }) => `${id}: ${file}`));

export function exportNotes({ left_out = [], taken_back }: Notes): string {
  return page(
    section('Left out, so promptfoo does not check it', left_out, bullets),
    section('Taken back since they were exported. Remove them from these files', taken_back, inFiles),
  );
}

export function folderPage({ cases, ...notes }: Notes & { cases: Exported[] }): string {
  const having = (wanted: string): Exported[] => cases.filter(({ outcome }) => outcome === wanted);
  const unchanged = having('unchanged').length;
  return page(
    cases.length === 0 && 'The database has no accepted case to export. Accept one with `cases accept`.',
    ...Object.entries(HEADINGS).map(([outcome, title]) => section(title, having(outcome), inFiles)),
    unchanged > 0 && `${plural(unchanged, 'file is', 'files are')} up to date.`,
    exportNotes(notes),
  );
}

export function filePage({ file, total, ...notes }: Notes & { file: string; total: number }): string {
  return page(printable(`Wrote ${plural(total, 'case')} to ${file}.`), exportNotes(notes));
}

export function checkPage({ errors, warnings, cases, scenarios, power }: SuiteCheck): string {
  const { from, tells_from, needed } = power;
  const reach = tells_from === null ? 'any lower rate' : percent(tells_from);
  return page(
    section('Errors', errors, bullets),
    section('Warnings', warnings, bullets),
    [
      `${plural(cases, 'case')} in ${plural(scenarios, 'scenario')}. A scenario's variations count as one.`,
      `That ${tells_from === null ? 'cannot' : 'can'} tell a pass rate of ${percent(from)} from ${reach} (80% power, two-sided 5%).`,
      ...needed.map(
        (each) =>
          `Telling ${percent(from)} from ${percent(each.to)} needs about ${formatNumber(each.cases)} cases a variant.`,
      ),
    ].join('\n'),
    `${plural(errors.length, 'error')}, ${plural(warnings.length, 'warning')}.`,
  );
}

export function generationPage({ batches, tokens, cost }: Generation): string {
  const drafts = batches.flatMap((batch) => batch.drafts);
  const errors = batches.flatMap(({ risk, language, error }) => (error ? `${risk} (${language}): ${error}` : []));
  return page(
    table(
      ['RISK', 'LANGUAGE', 'ASKED', 'WRITTEN', 'DUPLICATE', 'UNUSABLE'],
      batches.map((each) => [
        each.risk,
        each.language,
        ...[each.asked, each.drafts.length, each.duplicates, each.unusable].map(formatNumber),
      ]),
    ),
    section('Drafts', drafts, inFiles),
    section('Failed', errors, bullets),
    `The model used ${plural(tokens, 'token')}${cost > 0 ? `, which cost ${cost.toPrecision(2)}` : ''}.`,
    drafts.length > 0 && 'Drafts are out of the gate. Read each, correct its expectations, and run `cases accept ID`.',
  );
}
