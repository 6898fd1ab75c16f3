import type { Command } from 'commander';
import { loadConfig } from '../../config/load.ts';
import { messageOf } from '../../domain/errors.ts';
import { plural } from '../../domain/format.ts';
import { selfTest } from '../../graders/self-test.ts';
import { probeJudge } from '../../judge/probe.ts';
import { createToolkit, type Toolkit } from '../../monitor/toolkit.ts';
import { command } from '../arguments.ts';
import type { Options } from '../context.ts';
import { withProgress } from '../progress.ts';
import { page, paint, printableLines, show } from '../terminal.ts';

interface Checked {
  name: string;
  ok: boolean;
  details: string[];
}

async function probe(name: string, attempt: () => Promise<string>): Promise<Checked> {
  try {
    return { name, ok: true, details: [await attempt()] };
  } catch (error) {
    return { name, ok: false, details: [messageOf(error)] };
  }
}

function probes({ config: { kafka, forward }, runner: { judge }, masker }: Toolkit): Promise<Checked>[] {
  return [
    ...(kafka
      ? [probe('kafka', async () => (await import('../../sources/kafka/probe.ts')).probeKafka(kafka, forward))]
      : []),
    ...(judge?.members ?? []).map((member) => probe(`judge ${member.model}`, () => probeJudge(member, masker))),
  ];
}

async function check(options: Options): Promise<void> {
  const toolkit = createToolkit(loadConfig(options.config), Date.now);
  const graders = toolkit.graders.map(async (grader): Promise<Checked> => {
    const { examples, problems } = await selfTest(grader, toolkit.runner, toolkit.masker);
    const ok = problems.length === 0;
    return { name: `grader ${grader.name}`, ok, details: ok ? [`right on ${plural(examples, 'example')}`] : problems };
  });
  const checks = await withProgress(
    () => 'Running the examples and probes',
    () => Promise.all([...graders, ...probes(toolkit)]),
  );
  const failed = checks.filter(({ ok }) => !ok).length;
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, ok, details }) =>
    details.map(
      (detail) =>
        `${ok ? paint('ok  ', 'green') : paint('FAIL', 'red')}  ${name.padEnd(width)}  ${printableLines(detail, '      ')}`,
    ),
  );
  show(options, { ok: failed === 0, checks }, () =>
    page(
      lines.join('\n'),
      failed > 0 ? `${plural(failed, 'check')} failed.` : `${options.config} is valid, and every check passed.`,
    ),
  );
  if (failed > 0) process.exitCode = 1;
}

export function define(program: Command): void {
  command(program, 'check', 'validate the config, run each grader on its examples, probe Kafka and the judge', check);
}
