import { formatNumber, percent, plural, points } from '../../domain/format.ts';
import {
  type CaseEvidence,
  type CaseResult,
  type GateReport,
  type ReleaseReport,
  type RunComparison,
  someOf,
} from '../../gate/report.ts';
import type { Interval } from '../../stats/wilson.ts';

/** A part of the report, for the terminal and for Markdown alike. Only its title and headers are free of users' text. */
export type Block = { title: string } & ({ headers: string[]; rows: string[][] } | { items: string[][] });

const share = (value: number | null): string => (value === null ? '-' : percent(value));
const range = ({ low, high }: Interval): string => `${percent(low)} to ${percent(high)}`;
const money = (value: number | null): string => value?.toLocaleString('en-US', { maximumFractionDigits: 4 }) ?? '-';

export function headline({ verdict, passed, total, critical_failures, tier, repeats, drafts }: GateReport): string {
  const facts = [
    `${formatNumber(passed)} of ${plural(total, 'case')} passed`,
    plural(critical_failures, 'critical failure'),
    `${tier} tier`,
    repeats > 1 && `${repeats} repeats`,
    drafts > 0 && `${plural(drafts, 'draft')} left out`,
  ];
  return `Release ${verdict}: ${facts.filter(Boolean).join(', ')}`;
}

export function evidenceLines({ query, evidence }: CaseResult): string[] {
  const about = ({ repeat, check, outcome, reason, quote, output, trace_id }: CaseEvidence, at: number): string[] => {
    const endsRepeat = evidence[at + 1]?.repeat !== repeat;
    return [
      `${check} (${outcome}${repeat > 1 ? `, repeat ${repeat}` : ''}): ${reason}`,
      ...(quote ? [`quote: ${quote}`] : []),
      ...(endsRepeat && output !== undefined ? [`answer: ${output}`, `trace id: ${trace_id ?? 'none sent'}`] : []),
    ];
  };
  return [`query: ${query}`, ...evidence.flatMap(about)];
}

function overview({ candidates, judge_standing }: GateReport): Block {
  const columns: Record<string, (candidate: ReleaseReport) => string> = {
    Candidate: ({ name }) => name,
    Verdict: ({ verdict }) => verdict,
    Passed: ({ passed, checked }) => `${passed}/${checked}`,
    Rate: ({ pass_rate }) => share(pass_rate),
    '95% interval': ({ interval }) => range(interval),
    Critical: ({ critical_failures }) => formatNumber(critical_failures),
    [`Judge (${judge_standing?.replace('_', ' ')})`]: ({ judge_score }) => share(judge_score),
    'Agent cost': ({ cost }) => money(cost.answers),
    'Judge cost': ({ cost }) => money(cost.judge),
  };
  const known = Object.entries(columns).filter(([, cell]) => candidates.some((each) => cell(each) !== '-'));
  const rows = candidates.map((each) => known.map(([, cell]) => cell(each)));
  return { title: 'Candidates', headers: known.map(([header]) => header), rows };
}

function comparisonLines({ change, shared, interval, p_value, cases_needed, broke, fixed }: RunComparison): string[] {
  if (change === null) return ['No case is in both runs.'];
  const span = `95% interval ${points(interval.low)} to ${points(interval.high)}`;
  return [
    `${points(change)} on ${plural(shared, 'shared case')} (${span}; exact paired p = ${p_value.toPrecision(2)})`,
    `Broke: ${someOf(broke) || 'none'}`,
    `Fixed: ${someOf(fixed) || 'none'}`,
    ...(cases_needed
      ? [
          `Telling two such rates apart needs about ${formatNumber(cases_needed)} cases a variant (80% power, two-sided 5%).`,
        ]
      : []),
  ];
}

function details(
  { name, rules, slices, against, cases, smallest_detectable_drop: drop }: ReleaseReport,
  isAlone: boolean,
): Block[] {
  const own = (lines: string[]): string[] => (isAlone ? lines : [name, ...lines]);
  const item = (line: string, more: string[] = []): string[] => [own([line]).join(': '), ...more];
  const faulty = cases.filter(({ evidence }) => evidence.length > 0);
  const reach =
    drop === null
      ? []
      : [`This suite reveals a drop of about ${formatNumber(drop * 100)} points or more (80% power, two-sided 5%).`];
  return [
    {
      title: 'Rules that held',
      items: rules.filter(({ state }) => state === 'passed').map(({ rule, detail }) => item(`${rule}: ${detail}`)),
    },
    {
      title: 'Slices, worst first',
      headers: [...(isAlone ? [] : ['Candidate']), 'Slice', 'Passed', 'Rate', '95% interval'],
      rows: slices.map((each) =>
        own([each.slice, `${each.passed}/${each.checked}`, share(each.pass_rate), range(each.interval)]),
      ),
    },
    {
      title: 'Against the approved report',
      items: (against ? comparisonLines(against) : []).map((line) => item(line)),
    },
    { title: 'Power', items: reach.map((line) => item(line)) },
    {
      title: 'Cases with a failure or an error',
      items: faulty
        .sort((a, b) => Number(b.critical_failure) - Number(a.critical_failure))
        .map((each) => item(`${each.id}${each.critical_failure ? ' (critical)' : ''}`, evidenceLines(each))),
    },
  ];
}

export function gateBlocks(report: GateReport): Block[] {
  const { reasons, warnings, candidates } = report;
  const blocks = [
    { title: 'Blocked by', items: reasons.map((reason) => reason.split('\n')) },
    { title: 'Warnings', items: warnings.map((warning) => [warning]) },
    overview(report),
    ...candidates.flatMap((candidate) => details(candidate, candidates.length === 1)),
  ];
  return blocks.filter((block) => ('rows' in block ? block.rows : block.items).length > 0);
}
