import { formatNumber, formatTime, plural } from '../../domain/format.ts';
import type { GoldenCase } from '../../domain/golden-case.ts';
import { relabelled, sliceName } from '../../domain/labels.ts';
import { caseText } from '../../golden/case-file.ts';
import type { Accepted } from '../../triage/decide.ts';
import type { CandidateSummary } from '../../triage/list.ts';
import type { CandidateReport } from '../../triage/show.ts';
import { bullets, heading, page, printable, printableLines, section, table } from '../terminal.ts';
import { transcript } from './interaction.ts';
import { measureName } from './rates.ts';

const stateOf = ({ state, reopened }: CandidateSummary): string =>
  state === 'open' && reopened > 0 ? 'reopened' : state;

export function candidateTable(candidates: CandidateSummary[]): string {
  return table(
    ['ID', 'STATE', 'RISK', 'GRADER', 'SLICE', 'COUNT', 'LAST SEEN (UTC)', 'EXAMPLE', 'REASON'],
    candidates.map((each) => [
      each.id,
      stateOf(each),
      { text: each.risk, colour: each.risk === 'critical' ? 'red' : undefined },
      measureName(each),
      sliceName(each.slice),
      formatNumber(each.count),
      formatTime(each.last_seen),
      each.request_id ?? '-',
      each.reason,
    ]),
  );
}

function withNamesOnOneLine(draft: GoldenCase): GoldenCase {
  const flat = (key: string, value: unknown): unknown =>
    key === 'name' && typeof value === 'string' ? printable(value) : value;
  const { slice } = draft;
  return {
    ...JSON.parse(JSON.stringify(draft), flat),
    slice: typeof slice === 'string' ? slice : relabelled(slice, (_key, value) => printable(value)),
  };
}

export function candidatePage(candidate: CandidateReport, chosen: number): string {
  const { id, examples, decisions } = candidate;
  const spread = Object.entries({ ...candidate.slices, ...candidate.versions }).map(
    ([key, values]) =>
      `${key}: ${Object.entries(values)
        .map(([value, n]) => `${value} ${formatNumber(n)}`)
        .join(', ')}`,
  );
  const seen = `${stateOf(candidate)}, ${candidate.risk}; ${plural(candidate.count, 'failure')} from ${formatTime(candidate.first_seen)} to ${formatTime(candidate.last_seen)} UTC`;
  const example = examples[chosen - 1];
  return page(
    heading(printable(`Candidate ${id}: ${measureName(candidate)}: ${candidate.fault}`)),
    [seen, ...spread].map(printable).join('\n'),
    section('Decisions', decisions, (all) =>
      bullets(all.map((each) => `${formatTime(each.at)}  ${each.by}: ${each.ruling} ${each.case_id ?? ''}`.trimEnd())),
    ),
    section('Examples (choose one with --example)', examples, (all) =>
      table(
        ['#', 'REQUEST', 'QUESTION', 'REASON'],
        all.map((each, at) => [String(at + 1), each.request_id, each.interaction.input, each.reason]),
      ),
    ),
    example && `${heading(`Example ${chosen}`)}\n${transcript(example.interaction)}`,
    example &&
      candidate.state === 'open' &&
      `${heading(`The case that \`cases accept ${id}\` would draft`)}\n${printableLines(caseText(withNamesOnOneLine(example.draft)).trimEnd())}`,
  );
}

export function acceptedPage({ candidate, case: golden, failures, judgeOnly }: Accepted): string {
  return page(
    printable(`Candidate ${candidate} is now the case ${golden.id}. It fails the original answer:`),
    bullets(failures.map(({ grader, reason }) => `${grader}: ${reason}`)),
    judgeOnly &&
      'Only the judge fails it, so the `pr` tier will not. A phrase or a value to expect would make it firmer.',
    'Write it to your repository with `cases export`.',
  );
}
