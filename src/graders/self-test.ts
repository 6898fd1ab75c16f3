import type { JsonObject } from '../domain/json.ts';
import type { Masker } from '../mask/masker.ts';
import { exampleInteraction } from '../record/decode.ts';
import type { Grader } from './grader.ts';
import type { GraderRunner } from './runner.ts';
import { meetingCondition } from './when.ts';
import { shown } from './wording.ts';

export interface SelfTest {
  grader: string;
  type: string;
  examples: number;
  problems: string[];
}

/** Runs a grader on its examples by the same road as production records, the masker included. */
export async function selfTest(grader: Grader, runner: GraderRunner, masker: Masker): Promise<SelfTest> {
  const { fails_on, passes_on, when, type } = grader.settings;
  const madeUp = grader.kind === 'code' ? grader.check.failingExamples() : [];

  const problemWith = async (example: JsonObject, place: string, wanted: 'pass' | 'fail'): Promise<string[]> => {
    const interaction = exampleInteraction(meetingCondition(when, example));
    if ('invalid' in interaction) return [`${place} is not a record: ${interaction.error}`];
    const { masked, found } = masker.interaction(interaction, {});
    const [verdict] = (await runner.grade(masked, [grader])).verdicts;
    if (verdict?.outcome === wanted) return [];
    const hidden = Object.keys(found).join(', ');
    const cause = verdict?.reason ? `: ${verdict.reason}` : '';
    const hint = hidden ? `. Graders see masked text, and the masker hid ${hidden} in this example` : '';
    return [`${place} must ${wanted}, but the verdict is ${verdict?.outcome}${cause}${hint}`];
  };

  const trials = [
    ...madeUp.map((example) => problemWith(example, `the built-in example ${shown(example)}`, 'fail')),
    ...fails_on.map((example, at) => problemWith(example, `fails_on[${at}]`, 'fail')),
    ...passes_on.map((example, at) => problemWith(example, `passes_on[${at}]`, 'pass')),
  ];
  const problems = (await Promise.all(trials)).flat();
  if (madeUp.length + fails_on.length === 0) {
    problems.push('no record was found that this grader fails. Fix it, or give it one: fails_on: [{ output: … }]');
  }
  return { grader: grader.name, type, examples: trials.length, problems };
}
