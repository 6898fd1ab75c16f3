import type { CaseResult, GateReport } from '../../gate/report.ts';
import { evidenceLines } from './gate-blocks.ts';

interface Test {
  name: string;
  element?: 'failure' | 'error' | 'skipped' | 'system-out';
  text: string;
}

/** XML 1.0 forbids these even when they are escaped. */
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escaped = (text: string): string =>
  text.replace(NOT_XML, '\ufffd').replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function testOf(result: CaseResult): Test {
  const { id: name, outcome, critical_failure, evidence, judge_score = 1, min_judge = 0 } = result;
  if (evidence.length === 0)
    return { name, element: outcome === 'unchecked' ? 'skipped' : undefined, text: 'no code check applied' };
  const text = evidenceLines(result).join('\n');
  if (outcome === 'fail' || critical_failure || judge_score < min_judge) return { name, element: 'failure', text };
  return { name, element: outcome === 'error' ? 'error' : 'system-out', text };
}

function suite(name: string, tests: Test[]): string {
  const classname = escaped(name);
  const total = (wanted: Test['element']): number => tests.filter(({ element }) => element === wanted).length;
  const counts = `tests="${tests.length}" failures="${total('failure')}" errors="${total('error')}" skipped="${total('skipped')}"`;
  const lines = tests.map(({ name, element, text }) => {
    const inside = element ? `<${element}>${escaped(text)}</${element}>` : '';
    return `    <testcase classname="${classname}" name="${escaped(name)}">${inside}</testcase>`;
  });
  return [`  <testsuite name="${classname}" ${counts}>`, ...lines, '  </testsuite>'].join('\n');
}

/** The verdict is a test of its own, since a release can be blocked with no case at fault. */
export function gateJunit({ verdict, reasons, candidates }: GateReport): string {
  const release: Test = {
    name: 'release',
    element: verdict === 'passed' ? undefined : 'failure',
    text: reasons.join('\n'),
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="shadoweval">',
    suite('shadoweval gate', [release]),
    ...candidates.map(({ name, cases }) => suite(name, cases.map(testOf))),
    '</testsuites>',
  ].join('\n');
}
