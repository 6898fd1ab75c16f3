import { type Config, conversationsVote } from '../config/schema.ts';
import type { Clock } from '../domain/time.ts';
import { createGrader } from '../graders/create.ts';
import { Examiner } from '../graders/examiner.ts';
import type { Grader } from '../graders/grader.ts';
import { createJudge } from '../judge/judge.ts';
import { createMasker, type Masker } from '../mask/masker.ts';

/** What it takes to grade an interaction. It needs no database. */
export interface Toolkit {
  config: Config;
  clock: Clock;
  masker: Masker;
  graders: Grader[];
  examiner: Examiner;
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
  return { config, clock, masker, graders, examiner: new Examiner(unit, masker, judge) };
}
