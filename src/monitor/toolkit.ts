import { type Config, conversationsVote, gradedMetrics } from '../config/schema.ts';
import { NotFound } from '../domain/errors.ts';
import { didYouMean } from '../domain/spelling.ts';
import type { Clock } from '../domain/time.ts';
import { createGrader } from '../graders/create.ts';
import type { Grader } from '../graders/grader.ts';
import { GraderRunner } from '../graders/runner.ts';
import { createJudge } from '../judge/judge.ts';
import { createMasker, type Masker } from '../mask/masker.ts';
import { createReader, type RecordReader } from '../record/reader.ts';

/** What it takes to grade an interaction. It needs no database. */
export interface Toolkit {
  config: Config;
  clock: Clock;
  masker: Masker;
  reader: RecordReader;
  graders: Grader[];
  runner: GraderRunner;
}

export function readerFor(config: Config, masker: Masker): RecordReader {
  return createReader({ ...config, maxBytes: config.limits.record, gradedMetrics: gradedMetrics(config) }, masker);
}

export function createToolkit(config: Config, clock: Clock): Toolkit {
  const { unit, policy } = config;
  const masker = createMasker(config.mask);
  const judge = config.judge && createJudge(config.judge, { unit, clock });
  const fingerprintInputs = {
    mask: masker.rules,
    sampling: { ...config.sample, conversationsVote: conversationsVote(config) },
    judge: judge?.instrument,
  };
  const graders = Object.entries(config.graders).map(([name, settings]) =>
    createGrader(name, settings, { unit, policy, clock }, fingerprintInputs),
  );
  return {
    config,
    clock,
    masker,
    reader: readerFor(config, masker),
    graders,
    runner: new GraderRunner(unit, masker, judge),
  };
}

export function graderNamed({ graders }: Toolkit, name: string): Grader {
  const grader = graders.find((each) => each.name === name);
  if (grader) return grader;
  const names = graders.map((each) => each.name);
  throw new NotFound(
    `There is no grader "${name}". ${didYouMean(name, names) ?? `The graders are ${names.join(', ')}.`}`,
  );
}
