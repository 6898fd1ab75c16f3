import { type Config, conversationsVote, gradedMetrics } from '../config/schema.ts';
import type { Clock } from '../domain/time.ts';
import { createGrader } from '../graders/create.ts';
import { Examiner } from '../graders/examiner.ts';
import type { Grader } from '../graders/grader.ts';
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
  examiner: Examiner;
}

export function readerFor(config: Config, masker: Masker): RecordReader {
  return createReader({ ...config, maxBytes: config.limits.record, gradedMetrics: gradedMetrics(config) }, masker);
}

export function createToolkit(config: Config, clock: Clock): Toolkit {
  const { unit, policy } = config;
  const masker = createMasker(config.mask);
  const judge = config.judge && createJudge(config.judge, { unit, clock });
  const surroundings = {
    mask: masker.rules,
    sampling: { ...config.sample, conversationsVote: conversationsVote(config) },
    judge: judge?.instrument,
  };
  const graders = Object.entries(config.graders).map(([name, settings]) =>
    createGrader(name, settings, { unit, policy, clock }, surroundings),
  );
  return {
    config,
    clock,
    masker,
    reader: readerFor(config, masker),
    graders,
    examiner: new Examiner(unit, masker, judge),
  };
}
