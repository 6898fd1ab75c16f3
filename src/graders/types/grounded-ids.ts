import { z } from 'zod';
import { compilePattern, userPattern } from '../../mask/pattern.ts';
import { commonSettings, listOf } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { type Id, idsIn, KnownIds } from '../grounding/ids.ts';
import { grounding, type Subject, sourceSettings, ungroundedExamples } from '../grounding/sources.ts';
import { textsLike } from '../texts-like.ts';

export const groundedIdsSettings = z.strictObject({
  ...commonSettings,
  ...sourceSettings,
  type: z.literal('grounded_ids'),
  patterns: listOf(userPattern).optional(),
});

export function groundedIdsCheck(settings: z.output<typeof groundedIdsSettings>, { unit }: GraderContext): Check {
  const patterns = (settings.patterns ?? []).map((source) => compilePattern(source));
  const ids: Subject<Id> = {
    noun: 'id',
    claimsIn: (message) => idsIn(message, patterns),
    evidence: (standing) => new KnownIds(patterns, standing),
  };
  return {
    run: grounding(ids, settings, unit),
    failingExamples() {
      const values = settings.patterns?.flatMap(
        (source) => textsLike(source).find((text) => ids.claimsIn(`It is ${text}`).length > 0) ?? [],
      );
      return (values ?? ['ZX48213']).flatMap((value) => ungroundedExamples(settings, value));
    },
  };
}
