import type { DriftEvent } from '../../dist/drift/detector.js';
import { type Settings, watch } from './engine.ts';
import { dropWorld, SHORT } from './scenarios.ts';
import { DAY, independentVotes, type Random, type World } from './traffic.ts';

export interface LatchScenario {
  name: string;
  world: World;
  settings?: Settings;
  /** The minute from which the loss rate is healthy again. */
  fixedAt?: number;
}

const CHANGE_AT = 3 * DAY;

function incident(name: string, rates: [number, number, number], minutes: number): LatchScenario {
  const [before, during, after] = rates;
  const days = minutes / DAY;
  const course = (since: number): number => (since < days ? during : after);
  return { name, world: dropWorld({ before, after, course }, SHORT, CHANGE_AT), fixedAt: CHANGE_AT + minutes };
}

const unfixed = dropWorld({ before: 0.058, after: 0.087 }, SHORT, CHANGE_AT);

export const LATCHES: LatchScenario[] = [
  incident('fixed-cliff', [0.05, 0.2, 0.05], 2 * DAY),
  incident('short-outage', [0.05, 0.6, 0.05], 90),
  incident('half-fixed', [0.05, 0.2, 0.08], 2 * DAY),
  {
    ...incident('floor-1', [0, 0.1, 0], 60),
    settings: { adjust: () => ({ sliceKeys: [], floor: 1 }) },
  },
  { name: 'unfixed', world: { ...unfixed, perDay: 4000, shares: () => [1], dayNoise: 0.1 } },
];

/** The overall series' events in one run. */
export function overallEvents({ world, settings }: LatchScenario, random: Random): DriftEvent[] {
  const events = watch(world, independentVotes(world, random), random, settings);
  return events.filter(({ slice }) => Object.keys(slice).length === 0);
}
