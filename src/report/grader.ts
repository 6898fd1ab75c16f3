import { NotFound } from '../domain/errors.ts';
import { didYouMean } from '../domain/spelling.ts';
import type { Grader } from '../graders/grader.ts';
import type { Toolkit } from '../pipeline/toolkit.ts';

export function graderNamed({ graders }: Toolkit, name: string): Grader {
  const grader = graders.find((each) => each.name === name);
  if (grader) return grader;
  const names = graders.map((each) => each.name);
  throw new NotFound(
    `There is no grader "${name}". ${didYouMean(name, names) ?? `The graders are ${names.join(', ')}.`}`,
  );
}
