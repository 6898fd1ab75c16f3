import { z } from 'zod';
import { userPattern } from './pattern.ts';

/** Users add to the built-in rules, and never replace them. */
export const maskSettings = z.strictObject({
  keys: z
    .array(z.string().regex(/\p{L}/u, 'expected the name of a key, such as passport_no'))
    .default([])
    .describe('More keys whose values are personal. They are masked wherever they recur in the record.'),
  patterns: z
    .record(z.string(), userPattern)
    .superRefine((patterns, context) => {
      for (const name of Object.keys(patterns).filter((key) => !/^[a-z]\w{0,31}$/i.test(key))) {
        const message = 'this name goes into a placeholder: use up to 32 Latin letters, digits and _, such as contract';
        context.addIssue({ code: 'custom', path: [name], message });
      }
    })
    .default({})
    .describe('More patterns to mask, by name. A match of `contract` becomes [CONTRACT_1].'),
  allow: z
    .array(z.string().min(1))
    .default([])
    .describe('Values that are never masked, such as your own support address.'),
});

export type MaskSettings = z.output<typeof maskSettings> & {
  /** Phrases that graders look for. Were a rival's name in one masked as a person's, its grader could never fail. */
  sought?: string[];
};
