import { configSchema } from '../../config/schema.ts';
import { UsageError } from '../../domain/errors.ts';
import { formatNumber, plural } from '../../domain/format.ts';
import { createToolkit, type Toolkit } from '../../monitor/toolkit.ts';
import { createPrepare } from '../../pipeline/admit/prepare.ts';
import { isBlank } from '../../record/failed-request.ts';
import { proposeMapping } from './mapping.ts';
import { type ConfigProposal, type Setting, settingsOf } from './proposal.ts';
import type { FileSample } from './sample.ts';
import { proposeVoting, watched } from './settings.ts';
import { ANY_AGENT, metricSuggestions, replySuggestions, type SuggestedGrader, TOOLS_WORK } from './suggestions.ts';
import { assembled } from './traces.ts';
import { tryOut } from './trial.ts';

/** A config for records that have not been seen. */
export function starter(service: string): ConfigProposal {
  const doubtful = true;
  return {
    service,
    fields: [{ key: 'output', value: 'reply.text', doubtful }],
    settings: [
      { key: 'sample', value: { rate: 0.05 }, why: 'The share of requests that is graded. Use 1 for a small file.' },
      { key: 'slices', value: ['intent'], why: 'Each value of these is watched on its own.', doubtful },
      { key: 'versions', value: ['prompt', 'model'], why: 'Each new value of these is tested on its own.', doubtful },
    ],
    graders: [...ANY_AGENT, { ...TOOLS_WORK, doubtful }],
    warnings: [],
  };
}

const EVERY_RECORD: Setting = {
  key: 'sample',
  value: { rate: 1 },
  why: 'Everything is graded, for a first report. In production use about 0.05, set before you approve a baseline.',
};

/** Proposes a config, having read and graded the sample with it by the same road as `replay`. */
export async function propose(given: FileSample, service: string): Promise<ConfigProposal> {
  const sample = given.isOtlp ? await assembled(given) : given;
  const mapping = proposeMapping(sample);
  const { warnings } = mapping;
  const fields = sample.isOtlp ? [] : mapping.fields;
  const toolkitFor = (settings: Setting[], suggestions: SuggestedGrader[]): Toolkit => {
    const graders = suggestions.map((suggestion) => ({ ...suggestion, doubtful: false }));
    return createToolkit(configSchema.parse(settingsOf({ service, fields, settings, graders })), Date.now);
  };
  const reading = [...mapping.settings, EVERY_RECORD];
  const measures = metricSuggestions(mapping.metrics);
  const { reader, config } = toolkitFor(reading, [...ANY_AGENT, ...measures.filter(({ doubtful }) => !doubtful)]);
  const prepare = createPrepare(reader, config);
  const { sampled, rejected } = prepare(sample.deliveries, Date.now());
  const fault = rejected[0] && `${rejected[0].place}: ${rejected[0].error}`;
  if (sampled.length === 0) throw new UsageError(`${sample.name} ${fault}. No record of the sample could be read.`);
  if (fault) warnings.push(`${plural(rejected.length, 'record is', 'records are')} invalid. The first is at ${fault}.`);
  const interactions = sampled.filter(({ ungradable }) => !ungradable).map(({ interaction }) => interaction);
  const unread = sampled.find(({ ungradable }) => ungradable);
  const cause = unread && `${unread.place}: ${unread.ungradable}`;
  if (interactions.length === 0)
    throw new UsageError(`${sample.name} ${cause}. No record of the sample can be graded.`);
  if (cause)
    warnings.push(
      `${plural(sampled.length - interactions.length, 'record')} cannot be graded. The first is at ${cause}.`,
    );
  const repeated = sampled.length - new Set(sampled.map(({ interaction }) => interaction.request_id)).size;
  if (repeated > 0)
    warnings.push(
      `${formatNumber(repeated)} of the ids repeat, and count as duplicates. If those records differ, correct fields.request_id.`,
    );
  if (!sample.isWhole && !sample.isOtlp)
    warnings.push(
      `only the first ${formatNumber(sample.deliveries.length)} records were read. If replay finds duplicates, correct fields.request_id.`,
    );

  const { unit, entries } = proposeVoting(sampled, mapping.hasOwnReply);
  const settings = [
    ...reading,
    ...entries,
    ...watched('slices', mapping.slices),
    ...watched('versions', mapping.versions),
  ];
  const general = replySuggestions(interactions, unit);
  const suggestions = [...general, ...measures.filter(({ key }) => !general.some((other) => other.key === key))];
  const graders = await tryOut(suggestions, interactions, toolkitFor(settings, suggestions));
  if (graders.every(({ doubtful }) => doubtful))
    throw new UsageError(
      `${sample.name}: no built-in grader suits these records. Run init with no file, and add your own.`,
    );
  const read = { records: sampled.length + rejected.length, valid: sampled.length, whole_file: sample.isWhole };
  const answered = interactions.filter(({ output }) => !isBlank(output));
  const example = answered.find(({ tool_calls }) => tool_calls.length > 0) ?? answered[0] ?? interactions[0];
  return { service, fields, settings, graders, warnings, sample: { ...read, export_of: sample.exportOf }, example };
}
