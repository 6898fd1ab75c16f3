import { type Labels, parseLabel } from './labels.ts';

export interface SampleSettings {
  rate: number;
  /** By `key=value`. */
  slices: Record<string, number>;
}

/** The rate for a kind of request: the largest of the global one and those of its slices. */
export function baseRates(settings: SampleSettings): (slices: Labels) => number {
  const raised = Object.entries(settings.slices).map(([label, rate]) => ({ label: parseLabel(label), rate }));
  return (slices) => {
    let largest = settings.rate;
    for (const { label, rate } of raised) if (label && slices[label[0]] === label[1]) largest = Math.max(largest, rate);
    return largest;
  };
}

/** A grader may raise the rate for itself, and never lower it. */
export function graderRate(baseRate: number, grader: { sample?: number }): number {
  return Math.max(baseRate, grader.sample ?? 0);
}

/** Above this position no grader takes a record, whatever its slices. */
export function largestRate(settings: SampleSettings, graders: Iterable<{ sample?: number }>): number {
  return [...graders].reduce(graderRate, Math.max(settings.rate, ...Object.values(settings.slices)));
}
