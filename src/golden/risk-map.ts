import { z } from 'zod';
import type { Config } from '../config/schema.ts';
import { YamlFile } from '../config/yaml-file.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { didYouMean } from '../domain/spelling.ts';
import { labelValue, listOf } from '../graders/common-settings.ts';
import { caseSchema, labelsOf, unknownPolicyKeys } from './case.ts';
import { scenarioOf } from './lint.ts';

const MAX_COUNT = 50;
const LANGUAGE = 'language';
const { slice, expect, forbidden, reference } = caseSchema.shape;

const riskSchema = z.strictObject({
  risk: labelValue
    .pipe(z.string().trim().min(1).max(100))
    .refine(
      (name) => !['normal', 'critical'].includes(name),
      'this is the name of the risk. For its level, use critical: true',
    ),
  description: z.string().trim().min(1).max(4000),
  critical: z.boolean().optional(),
  slice,
  languages: listOf(z.string().regex(/^[\p{L}-]{2,30}$/u, 'write languages as a list, such as [en, ru]')).prefault(
    'en',
  ),
  count: z.int().min(1).max(MAX_COUNT, `at most ${MAX_COUNT} fit in one answer. Run it again for more`).default(5),
  seed: labelValue.optional(),
  expect,
  forbidden,
  reference,
});

/** One risk in one language. */
export interface DraftOrder {
  risk: string;
  description: string;
  language: string;
  count: number;
  seedQuery?: string;
  /** All of each variation but its id and query. None of it comes from the model. */
  shared: Omit<GoldenCase, 'id' | 'query' | 'status'>;
}

function ordersOf(entry: z.output<typeof riskSchema>, seed: GoldenCase | undefined, config: Config): DraftOrder[] {
  const { risk, description, count } = entry;
  const given = Object.keys(entry.slice).length > 0 ? entry.slice : (seed?.slice ?? {});
  const base = {
    ...caseSchema.parse({ id: risk, query: '' }),
    ...seed,
    slice: given,
    scenario: seed ? scenarioOf(seed) : risk,
    expect: { ...seed?.expect, ...entry.expect },
    forbidden: [...new Set([...(seed?.forbidden ?? []), ...entry.forbidden])],
    reference: entry.reference ?? seed?.reference,
  };
  if (entry.critical !== undefined) base.risk = entry.critical ? 'critical' : 'normal';
  const labels = labelsOf(base, config);
  const hasLanguage = config.slices.includes(LANGUAGE) || LANGUAGE in labels;
  return [...new Set(entry.languages)].map((language) => {
    const shared = { ...base, slice: hasLanguage ? { ...labels, [LANGUAGE]: language } : given };
    return { risk, description, language, count, seedQuery: seed?.query, shared };
  });
}

/** Every fault of the map is reported before the model is asked anything. */
export function readRiskMap(path: string, known: readonly GoldenCase[], config: Config): DraftOrder[] {
  const seeds = new Map(known.map((golden) => [golden.id, golden]));
  const checked = riskSchema.superRefine((entry, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    for (const fault of unknownPolicyKeys(entry.expect, config)) refuse('expect', fault);
    if (entry.seed === undefined || seeds.has(entry.seed)) return;
    refuse(
      'seed',
      `no case has this id. ${didYouMean(entry.seed, [...seeds.keys()]) ?? 'Give the id of a golden case.'}`,
    );
  });
  const { risks } = new YamlFile(path).parse(z.strictObject({ risks: z.array(checked).min(1) }));
  return risks.flatMap((entry) =>
    ordersOf(entry, entry.seed === undefined ? undefined : seeds.get(entry.seed), config),
  );
}
