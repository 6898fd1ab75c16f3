import { configSchema } from '../config/schema.ts';
import { UsageError } from '../domain/errors.ts';
import { count, counted } from '../domain/format.ts';
import { createScreen } from '../pipeline/screen.ts';
import { createToolkit, type Toolkit } from '../pipeline/toolkit.ts';
import { ANY_AGENT, type Candidate, metricCandidates, replyCandidates } from './candidates.ts';
import { proposeMapping } from './mapping.ts';
import { type Entry, type Proposal, settingsOf } from './proposal.ts';
import type { Sample } from './sample.ts';
import { proposeVoting, watched } from './settings.ts';
import { assembled } from './traces.ts';
import { tryOut } from './trial.ts';

const EVERY_RECORD: Entry = {
  key: 'sample',
  value: { rate: 1 },
  why: 'Everything is graded, for a first report. In production use about 0.05, set before you approve a baseline.',
};

/** Proposes a config, having read and graded the sample with it by the same road as `replay`. */
export async function propose(given: Sample, service: string): Promise<Proposal> {
  const sample = given.isOtlp ? await assembled(given) : given;
  const mapping = proposeMapping(sample);
  const { warnings } = mapping;
  const fields = sample.isOtlp ? [] : mapping.fields;
  const toolkitFor = (settings: Entry[], candidates: Candidate[]): Toolkit => {
    const graders = candidates.map((candidate) => ({ ...candidate, doubtful: false }));
    return createToolkit(configSchema.parse(settingsOf({ service, fields, settings, graders })), Date.now);
  };
  const reading = [...mapping.settings, EVERY_RECORD];
  const measures = metricCandidates(mapping.metrics);
  const { reader, config } = toolkitFor(reading, [...ANY_AGENT, ...measures.filter(({ doubtful }) => !doubtful)]);
  const screen = createScreen(reader, config);
  const { sampled, rejected } = screen(sample.deliveries, Date.now());
  const fault = rejected[0] && `${rejected[0].place}: ${rejected[0].error}`;
  if (sampled.length === 0) throw new UsageError(`${sample.name} ${fault}. No record of the sample could be read.`);
  if (fault)
    warnings.push(`${counted(rejected.length, 'record is', 'records are')} invalid. The first is at ${fault}.`);
  const interactions = sampled.map(({ interaction }) => interaction);
  const repeated = sampled.length - new Set(interactions.map(({ request_id }) => request_id)).size;
  if (repeated > 0)
    warnings.push(
      `${count(repeated)} of the ids repeat, and count as duplicates. If those records differ, correct fields.request_id.`,
    );
  if (!sample.isWhole && !sample.isOtlp)
    warnings.push(
      `only the first ${count(sample.deliveries.length)} records were read. If replay finds duplicates, correct fields.request_id.`,
    );

  const { unit, entries } = proposeVoting(sampled, mapping.hasOwnReply);
  const settings = [
    ...reading,
    ...entries,
    ...watched('slices', mapping.slices),
    ...watched('versions', mapping.versions),
  ];
  const general = replyCandidates(interactions, unit);
  const candidates = [...general, ...measures.filter(({ key }) => !general.some((other) => other.key === key))];
  const graders = await tryOut(candidates, interactions, toolkitFor(settings, candidates));
  if (graders.every(({ doubtful }) => doubtful))
    throw new UsageError(
      `${sample.name}: no built-in grader suits these records. Run init with no file, and add your own.`,
    );
  const read = { records: sampled.length + rejected.length, valid: sampled.length, whole_file: sample.isWhole };
  return { service, fields, settings, graders, warnings, sample: read };
}
