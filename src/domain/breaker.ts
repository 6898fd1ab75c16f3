import { type Clock, MINUTE, SECOND } from './time.ts';

const REST = 15 * SECOND;
const LONGEST_REST = 15 * MINUTE;

/** Remembers that a server or a module is down, so that a long queue does not find it out one record at a time. */
export class Breaker<Problem> {
  readonly #clock: Clock;
  readonly #limit: number;
  #strikes = 0;
  #rest?: { until: number; problem: Problem };

  constructor(clock: Clock, strikes = 3) {
    this.#limit = strikes;
    this.#clock = clock;
  }

  /** While it is being left alone, the reason why. */
  get problem(): Problem | undefined {
    return this.#rest && this.#clock() < this.#rest.until ? this.#rest.problem : undefined;
  }

  answered(): void {
    this.#strikes = 0;
  }

  /** Strikes outlast a rest, so one more failure after it starts the next. */
  strike(problem: Problem): void {
    this.#strikes += 1;
    if (this.#strikes >= this.#limit) this.rest(problem, REST);
  }

  rest(problem: Problem, time: number): void {
    const until = this.#clock() + Math.min(time, LONGEST_REST);
    if (until > (this.#rest?.until ?? 0)) this.#rest = { until, problem };
  }
}
