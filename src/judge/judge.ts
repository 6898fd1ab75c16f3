import { setTimeout } from 'node:timers/promises';
import type { Interaction, Unit } from '../domain/interaction.ts';
import type { Json } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import type { Clock } from '../domain/time.ts';
import { errored, type Finding } from '../domain/verdict.ts';
import { type Complete, type Completion, createClient, type JudgeCall, type Sleep } from './client.ts';
import { findingsOf, majorityOf } from './findings.ts';
import { promptOf, type Question } from './prompt.ts';
import type { JudgeSettings } from './settings.ts';
import { type Transcript, transcriptOf } from './transcript.ts';

export type { JudgeCall, Question };

export interface JudgeResult {
  /** In the order of the questions. */
  findings: Finding[];
  /** The system message, a blank line and the user message. Empty when no request was made. */
  sent: string;
  calls: JudgeCall[];
}

/** All the questions share one call. It rejects only when `signal` aborts. */
type AskJudge = (interaction: Masked<Interaction>, questions: Question[], signal?: AbortSignal) => Promise<JudgeResult>;

export interface Judge {
  ask: AskJudge;
  /** A second opinion, blind to the first: the panel's majority, or else the same judge again. `fail` confirms. */
  confirm: AskJudge;
  /** The structured call itself. The caller masks what it sends, and validates the object that comes back. */
  complete: Complete;
  /** The judge and its panel, each to be asked alone. */
  members: { model: string; ask: AskJudge }[];
  concurrency: number;
  /** Whatever gives a first verdict its meaning, for a fingerprint. It holds no key and no address. */
  instrument: Json;
}

export interface JudgeOptions {
  unit: Unit;
  clock: Clock;
  fetch?: typeof fetch;
  sleep?: Sleep;
}

const TOO_LARGE = 'The graded turns do not fit in judge.max_transcript, and a reply is never cut. Raise that limit.';

const wait: Sleep = (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal });

export function createJudge(settings: JudgeSettings, options: JudgeOptions): Judge {
  const { unit, clock, fetch = globalThis.fetch, sleep = wait } = options;
  const complete = createClient(settings, { fetch, clock }, sleep);
  const panel = settings.panel.map((member) => createClient(member, { fetch, clock }, sleep));

  const askOf =
    (members: Complete[]): AskJudge =>
    async (interaction, questions, signal) => {
      const transcript = transcriptOf(interaction, unit, settings.max_transcript);
      if (!transcript || questions.length === 0) {
        return { findings: questions.map(() => errored(TOO_LARGE)), sent: '', calls: [] };
      }
      const request = promptOf(transcript, questions);
      const completions = await Promise.all(members.map((member) => member(request, signal)));
      const panelVotes = completions.map((completion) => votesOf(completion, questions, transcript));
      const calls = completions.flatMap((completion) => completion.calls);
      return {
        findings: questions.map((_, index) => majorityOf(panelVotes.flatMap((vote) => vote[index] ?? []))),
        sent: calls.length > 0 ? `${request.system}\n\n${request.user}` : '',
        calls,
      };
    };

  const { provider, model, parameters, max_transcript, concurrency } = settings;
  // A prompt with nothing in its slots stands for the wording of every prompt.
  const prompt = promptOf({ text: '', cut: true }, [{ name: '', question: '', suspicion: ' ' }]);
  return {
    ask: askOf([complete]),
    confirm: askOf(panel.length > 0 ? panel : [complete]),
    complete,
    members: [complete, ...panel].map((member, at) => ({
      model: settings.panel[at - 1]?.model ?? model,
      ask: askOf([member]),
    })),
    concurrency,
    instrument: { provider, model, parameters, max_transcript, prompt: { ...prompt } },
  };
}

function votesOf(completion: Completion, questions: Question[], transcript: Transcript): Finding[] {
  if ('value' in completion) return findingsOf(completion.value, questions, transcript);
  return questions.map(() => ({ ...errored(completion.error), ...(completion.transient && { transient: true }) }));
}
