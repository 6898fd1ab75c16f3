import type { Timeline } from '../../report/timeline.ts';
import type { PassRate } from '../parts/rate.tsx';

export type Scale = (value: number) => number;

export interface Point {
  /** The middle of its step. */
  time: number;
  at: string;
  /** In milliseconds. The last step may be unfinished. */
  length: number;
  rate: PassRate;
}

const [HOUR, DAY] = [3_600_000, 86_400_000];

export function scale(from: number, to: number, start: number, end: number): Scale {
  return (value) => start + ((value - from) / (to - from || 1)) * (end - start);
}

/** The stretches that have votes. A step without any breaks the line. */
export function runsOf({ points, step_minutes, to }: Timeline): Point[][] {
  const runs: Point[][] = [[]];
  for (const { at, rate } of points) {
    const start = Date.parse(at);
    const end = Math.min(start + step_minutes * 60_000, Date.parse(to));
    if (rate) runs.at(-1)?.push({ time: (start + end) / 2, at, length: end - start, rate });
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** A lone point is drawn as a line of no length, which round caps turn into a dot. */
export function linePath(runs: Point[][], x: Scale, y: Scale): string {
  return runs.map((run) => `M${run.map(({ time, rate }) => `${x(time)},${y(rate.rate)}`).join('L')}h0`).join('');
}

export function intervalPath(runs: Point[][], x: Scale, y: Scale): string {
  const edge = (run: Point[], end: 'low' | 'high'): string[] =>
    run.map(({ time, rate }) => `${x(time)},${y(rate[end])}`);
  return runs.map((run) => `M${[...edge(run, 'high'), ...edge(run, 'low').reverse()].join('L')}Z`).join('');
}

/** Round rates that enclose the values, lowest first. */
export function rateTicks(values: number[]): number[] {
  const [low, high] = [Math.min(...values) * 100, Math.max(...values) * 100];
  const step = [1, 2, 5, 10].find((each) => (high - low) / each <= 5) ?? 20;
  const last = Math.max(1, Math.ceil(high / step - 1e-9));
  const first = Math.min(last - 1, Math.floor(low / step));
  return Array.from({ length: last - first + 1 }, (_none, at) => ((first + at) * step) / 100);
}

export function timeTicks(from: number, to: number, most: number): { time: number; label: string }[] {
  const steps = [HOUR / 60, HOUR / 12, HOUR / 4, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR];
  const step = steps.find((each) => (to - from) / each <= most) ?? Math.ceil((to - from) / most / DAY) * DAY;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_none, at) => {
    const time = (first + at) * step;
    const date = new Date(time);
    const day = date.toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });
    return { time, label: time % DAY === 0 ? day : date.toISOString().slice(11, 16) };
  });
}
