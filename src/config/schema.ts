import { z } from 'zod';
import type { Interaction } from '../domain/interaction.ts';
import type { Labels } from '../domain/labels.ts';
import { parseLabel, TURN_BAND, turnBand, versionKey } from '../domain/labels.ts';
import { duration, share, size } from '../domain/quantity.ts';
import { didYouMean } from '../domain/spelling.ts';
import { policyReferences, policyValue } from '../graders/expectation.ts';
import { graderSettings } from '../graders/settings.ts';
import { TOOL_CALLED } from '../graders/when.ts';
import { judgeSettings } from '../judge/settings.ts';
import { type MaskSettings, maskSettings } from '../mask/settings.ts';
import { recordSettings } from '../record/settings.ts';
import { checkTopics, forwardSettings } from './forward.ts';
import { kafkaSettings } from './kafka.ts';
import { otlpSettings } from './otlp.ts';

/** The rules stand here, before the run. Each blocks by itself, and none is averaged with another. */
const gateSettings = z.strictObject({
  cases: z.string().min(1).default('golden'),
  min_pass_rate: share.default(1),
  min_slice_pass_rate: share.optional(),
  min_judge: share.optional(),
  max_drop: share.optional(),
  min_cases: z.int().positive().optional(),
});

export type GateSettings = z.output<typeof gateSettings>;

export const ROLES = ['ingest', 'read', 'triage', 'approve'] as const;
export type Role = (typeof ROLES)[number];

const name = z.string().regex(/^[\p{L}\p{N}_.-]{1,64}$/u, 'a name is up to 64 letters, digits, "_", "-" and "."');
const sliceLabel = z.string().refine(parseLabel, 'write a slice as key=value, such as intent=transfer');
const watchedKeys = z.array(name).max(8, 'at most 8 keys are watched: each one thins the cells').default([]);

const token = z.strictObject({
  name: z.string().min(1),
  token: z.string().min(1),
  roles: z.array(z.enum(ROLES)).min(1),
});

const sections = z.strictObject({
  service: z.string().trim().min(1),
  database: z.string().default('shadoweval.db'),
  http: z
    .strictObject({
      host: z.string().default('127.0.0.1'),
      port: z.int().min(0).max(65535).default(8470),
      /** The names under which a proxy on this machine reaches a monitor on loopback. */
      names: z.array(z.string().toLowerCase()).default([]),
    })
    .prefault({}),
  kafka: kafkaSettings.optional(),
  forward: forwardSettings.optional(),
  otlp: otlpSettings.prefault({}),
  ...recordSettings,
  sample: z.strictObject({ rate: share.default(0.05), slices: z.record(sliceLabel, share).default({}) }).prefault({}),
  unit: z.enum(['turn', 'conversation']).default('turn'),
  independent: z.boolean().default(false),
  slices: watchedKeys.refine((keys) => !keys.includes(TURN_BAND), `"${TURN_BAND}" is built in. Remove it`),
  versions: watchedKeys,
  policy: z.record(z.string(), z.json()).default({}),
  mask: maskSettings.prefault({}),
  drift: z.strictObject({ false_page_budget: share.gt(0).default(0.01) }).prefault({}),
  retention: z.strictObject({ text: duration.prefault('30d'), max_size: size.prefault('10GB') }).prefault({}),
  limits: z
    .strictObject({
      record: size.prefault('1MB'),
      body: size.prefault('64MB'),
      queue: z.int().positive().default(1_000_000),
      slice_values: z.int().positive().default(100),
      version_values: z.int().positive().default(10),
    })
    .prefault({}),
  auth: z.strictObject({ tokens: z.array(token).default([]) }).prefault({}),
  graders: z
    .record(name, graderSettings)
    .refine((graders) => Object.keys(graders).length > 0, 'nothing would be graded. Add a grader'),
  judge: judgeSettings.optional(),
  gate: gateSettings.prefault({}),
});

export type Config = z.output<typeof sections> & { mask: MaskSettings };

export const configSchema = sections.superRefine((config, context) => {
  const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });

  checkTopics(config, refuse);
  if (
    config.judge?.daily_budget?.cost &&
    ![config.judge, ...config.judge.panel].every((each) => each.price_per_million)
  ) {
    refuse(
      ['judge', 'daily_budget', 'cost'],
      'cost is not known. Give the judge, and each of its panel, a price_per_million',
    );
  }
  for (const [grader, settings] of Object.entries(config.graders)) {
    if ((settings.type === 'judge' || settings.second_opinion) && !config.judge) {
      refuse(['graders', grader], 'this grader needs a judge. Add a section: judge: { base_url: …, model: … }');
    }
    for (const key of Object.keys(settings.when)) {
      const known = [...config.slices, TOOL_CALLED];
      const likely = !known.includes(key) && key.length > 4 && didYouMean(key, known);
      if (likely) refuse(['graders', grader, 'when', key], `${likely} If not, add "${key}" to slices.`);
    }
    for (const { key, at } of policyReferences({ ...settings, fails_on: [], passes_on: [] })) {
      if (policyValue(config.policy, key) !== undefined) continue;
      const remedy = didYouMean(key, Object.keys(config.policy)) ?? 'Add it under policy.';
      refuse(['graders', grader, ...at], `the policy has no "${key}". ${remedy}`);
    }
  }
});

/** Whether turns of one conversation share a vote. */
export function conversationsVote(config: Config): boolean {
  return !config.independent && config.unit === 'turn';
}

export function gradedMetrics(config: Config): string[] {
  return Object.values(config.graders).flatMap((settings) => (settings.type === 'metric' ? [settings.metric] : []));
}

export function watchedLabels(
  { slices, versions, turn }: Pick<Interaction, 'slices' | 'versions' | 'turn'>,
  config: Config,
): Labels {
  const labels: Record<string, string> = {};
  for (const key of config.slices) if (Object.hasOwn(slices, key)) labels[key] = String(slices[key]);
  if (turn !== undefined && config.unit === 'turn') labels[TURN_BAND] = turnBand(turn);
  for (const key of config.versions) if (Object.hasOwn(versions, key)) labels[versionKey(key)] = String(versions[key]);
  return labels;
}
