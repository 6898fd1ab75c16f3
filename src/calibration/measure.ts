import { percent, plural } from '../domain/format.ts';
import { type Agreement, agreementOf, type Confusion, type Estimate, share, total } from '../stats/agreement.ts';
import { type LabelledSample, MIN_A_SIDE, type Pair } from './sample.ts';
import { type JudgeStanding, MIN_LABELS, standingFrom } from './standing.ts';

/** A figure that these labels cannot give is null, and `conclusion` says why. */
export type Measured = { [Figure in keyof Agreement]: Estimate | null } & {
  source: LabelledSample['source'];
  state: JudgeStanding['state'];
  conclusion: string;
  /** Labels beside a `pass` or a `fail`. Errors and skips are in no figure. */
  items: number;
  errors: number;
  /** It erred on over a fifth of what people failed. Its kappa, which covers no error, then flatters it. */
  erratic: boolean;
  skips: number;
  confusion: Confusion;
  /** Of what the judge fails, the share that the person fails. Triage alone can tell this much. */
  precision: Estimate | null;
  /** The judge's own failure rate: on its stored verdicts if `weighted`, or else on the file. */
  judgeFailureRate: number | null;
  weighted: boolean;
  notes: string[];
};

const UNKNOWN = { kappa: null, agreement: null, sensitivity: null, specificity: null, failureRate: null };
const SIDES = { pass: 'passes', fail: 'failures' } as const;

export const isDecided = ({ judge }: Pair): boolean => judge === 'pass' || judge === 'fail';

function confusionOf(pairs: Pair[]): Confusion {
  const confusion = { pass: { pass: 0, fail: 0 }, fail: { pass: 0, fail: 0 } };
  for (const { judge, human } of pairs) if (judge === 'pass' || judge === 'fail') confusion[judge][human]++;
  return confusion;
}

/** Why the labels say nothing of the judge as a whole, if they do not. */
function gapIn({ source, pairs, population }: LabelledSample, confusion: Confusion): string | undefined {
  if (!pairs.some(isDecided)) return 'no label stands beside a pass or a failure of the judge';
  // A judge that was run here and gave one answer throughout is a bad judge, and not a gap in the labels.
  if (source === 'records') return undefined;
  for (const side of ['pass', 'fail'] as const) {
    const labelled = total(confusion[side]);
    const needed = population ? Math.min(MIN_A_SIDE, population[side]) : 1;
    if (labelled >= needed) continue;
    const unseen = side === 'pass' ? 'what it misses' : 'how often it fails a good reply';
    return `${labelled === 0 ? 'none' : `only ${labelled}`} of the judge's ${SIDES[side]} ${labelled > 1 ? 'are' : 'is'} labelled, so ${unseen} is unknown. Label at least ${population ? needed : MIN_A_SIDE} of them, drawn at random`;
  }
  return undefined;
}

function conclusionOf(
  { state, kappa, items }: Pick<Measured, 'state' | 'kappa' | 'items'>,
  minKappa: number,
  gap?: string,
): string {
  if (!kappa)
    return `Uncalibrated: there is no kappa, because ${gap ?? 'every human label is the same. Label both good and bad replies'}.`;
  if (state === 'uncalibrated')
    return `Uncalibrated: too few labels. There ${items === 1 ? 'is' : 'are'} ${items}, and it takes ${MIN_LABELS}.`;
  const minimum = `judge.min_kappa (${minKappa})`;
  if (state === 'calibrated') {
    const doubt = kappa.low < minKappa ? ', but the interval reaches below it. More labels would settle that' : '';
    return `The judge meets ${minimum}${doubt}.`;
  }
  return kappa.value < minKappa
    ? `The judge is under ${minimum}. Do not rely on its verdicts: narrow the question or change the model.`
    : 'The judge errs on too many bad replies to be relied on, whatever its kappa. Mend the errors first.';
}

function errorNotes(pairs: Pair[], errors: Pair[]): string[] {
  if (errors.length === 0) return [];
  // A judge that misquotes errs mostly on bad replies, which then drop out of its sensitivity.
  const bad = errors.filter(({ human }) => human === 'fail').length;
  const cause = errors[0]?.reason ? ` The first: ${errors[0].reason}` : '';
  return [
    `The judge erred on ${plural(errors.length, 'labelled record')} (${percent(errors.length / pairs.length)}), which no figure covers. People failed ${bad} of them.${cause}`,
  ];
}

export function measure(sample: LabelledSample, minKappa: number): Measured {
  const { source, pairs, population } = sample;
  const confusion = confusionOf(pairs);
  const labelled = { pass: total(confusion.pass), fail: total(confusion.fail) };
  const judged = population ?? labelled;
  const gap = gapIn(sample, confusion);
  const figures = gap ? UNKNOWN : agreementOf(confusion, population);
  const errors = pairs.filter(({ judge }) => judge === 'error');
  const isBad = ({ human }: Pair): boolean => human === 'fail';
  const erratic = errors.filter(isBad).length > pairs.filter(isBad).length / 5;
  const [kappa, items] = [figures.kappa, total(labelled)];
  const state = standingFrom({ kappa: kappa?.value ?? null, items, erratic }, minKappa);
  return {
    source,
    erratic,
    state,
    conclusion: conclusionOf({ state, kappa, items }, minKappa, gap),
    items,
    errors: errors.length,
    skips: pairs.filter(({ judge }) => judge === 'skip').length,
    confusion,
    ...figures,
    precision: labelled.fail > 0 ? share(confusion.fail.fail, labelled.fail) : null,
    judgeFailureRate: total(judged) > 0 ? judged.fail / total(judged) : null,
    weighted: population !== undefined,
    notes: [...errorNotes(pairs, errors), ...sample.notes],
  };
}
