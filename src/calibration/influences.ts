import { positionOf } from '../domain/hash.ts';
import { gradedReplies, type Interaction, type Unit } from '../domain/interaction.ts';
import { textOf } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import { combined, type Estimate, share } from '../stats/agreement.ts';
import type { Ask } from './ask.ts';
import type { Pair } from './sample.ts';

type WithText = Pair & { interaction: Masked<Interaction> };

export interface Repeatability {
  records: number;
  /** Asked again, but with no answer to compare. */
  errors: number;
  same: Estimate | null;
}

/** Agreement under two conditions. `differs` says that chance does not explain the gap. */
export interface Contrast {
  first: Estimate;
  second: Estimate;
  records: number;
  differs: boolean;
}

export interface Influences {
  repeatability: Repeatability | null;
  /** The same records with their reference, and then without it. */
  reference: Contrast | null;
  /** Replies up to the median length, in characters, and then the longer ones. */
  length: (Contrast & { median: number }) | null;
}

const agrees = ({ judge, human }: Pair): boolean => judge === human;
const agreementIn = (pairs: Pair[]): Estimate => share(pairs.filter(agrees).length, pairs.length);
const excludes = ({ low, high }: Estimate, value: number): boolean => low > value || high < value;

async function askAgain(pairs: WithText[], ask: Ask): Promise<{ before: Pair; after: Pair }[]> {
  const answers = await Promise.all(
    pairs.map(async (before) => ({ before, after: { ...before, judge: (await ask(before.interaction)).outcome } })),
  );
  return answers.filter(({ after }) => after.judge !== 'error');
}

async function repeatabilityOf(pairs: WithText[], ask: Ask): Promise<Repeatability | null> {
  if (pairs.length === 0) return null;
  const answers = await askAgain(pairs, ask);
  const same = answers.filter(({ before, after }) => before.judge === after.judge).length;
  return {
    records: answers.length,
    errors: pairs.length - answers.length,
    same: answers.length > 0 ? share(same, answers.length) : null,
  };
}

/** Records that have a reference are unlike those that have none, so the same ones are judged both ways. */
async function referenceEffect(pairs: WithText[], ask: Ask): Promise<Contrast | null> {
  const answers = await askAgain(pairs, (interaction) => ask({ ...interaction, reference: undefined }));
  if (answers.length === 0) return null;
  const changed = answers.filter(({ before, after }) => agrees(before) !== agrees(after));
  return {
    first: agreementIn(answers.map(({ before }) => before)),
    second: agreementIn(answers.map(({ after }) => after)),
    records: answers.length,
    differs: excludes(agreementIn(changed.map(({ before }) => before)), 0.5),
  };
}

function lengthEffect(pairs: WithText[], unit: Unit): Influences['length'] {
  const lengthOf = ({ interaction }: WithText): number => gradedReplies(interaction, unit).map(textOf).join('').length;
  const median = pairs.map(lengthOf).sort((a, b) => a - b)[(pairs.length - 1) >> 1] ?? 0;
  const long = pairs.filter((pair) => lengthOf(pair) > median);
  if (long.length === 0) return null;
  const [first, second] = [agreementIn(pairs.filter((pair) => lengthOf(pair) <= median)), agreementIn(long)];
  const gap = combined({ first, second }, (at) => at.first - at.second, -1);
  return { first, second, records: pairs.length, differs: excludes(gap, 0), median };
}

/** What sways the judge, as far as the texts at hand can tell. It asks about at most twice `repeat` records. */
export async function influencesOn(decided: Pair[], unit: Unit, repeat: number, ask?: Ask): Promise<Influences> {
  // A file may be sorted by label, so its first rows are no fair sample.
  const pairs = decided
    .filter((pair): pair is WithText => pair.interaction !== undefined)
    .sort((a, b) => positionOf(a.interaction.request_id) - positionOf(b.interaction.request_id));
  const referenced = pairs.filter(({ interaction }) => interaction.reference);
  return {
    repeatability: ask ? await repeatabilityOf(pairs.slice(0, repeat), ask) : null,
    reference: ask ? await referenceEffect(referenced.slice(0, repeat), ask) : null,
    length: lengthEffect(pairs, unit),
  };
}
