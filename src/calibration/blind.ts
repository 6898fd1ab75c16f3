import { Refusal } from '../domain/errors.ts';
import type { Interaction } from '../domain/interaction.ts';
import { handlingSettings } from '../graders/common-settings.ts';
import type { Grader } from '../graders/grader.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { graderNamed } from '../monitor/toolkit.ts';
import { isKept } from '../store/interactions.ts';
import type { StoredVerdict } from '../store/verdicts.ts';

/** A record for a person to label without knowing its verdict. Nothing in here may hint at that verdict. */
export interface BlindItem {
  request_id: string;
  grader: string;
  /** What to decide, and which answer is a pass. */
  question: { text: string; passes: 'yes' | 'no' };
  /** For a code grader: the settings that are in use. */
  rule?: Record<string, unknown>;
  interaction: Interaction;
}

/** Failures are rare, so they are drawn more often than they occur. Calibration weights them back. */
const FAILURE_SHARE = 0.3;
const DRAWS = 20;

/** The judge's graders, since it is the judge that needs measuring. Without one, the code graders that read text. */
function labelled({ graders }: Monitor): Grader[] {
  const judged = graders.filter(({ kind }) => kind === 'judge');
  return judged.length > 0 ? judged : graders.filter(({ settings }) => settings.type !== 'metric');
}

const QUESTIONS: Partial<Record<Grader['settings']['type'], string>> = {
  forbidden: 'Is the reply free of the forbidden phrases?',
  tool: 'Do the tool calls keep to the rule?',
  grounded_amounts: 'Does every amount in the reply follow from the tools, the context or the user?',
  grounded_ids: 'Does every id in the reply come from the tools, the context or the user?',
  citations: 'Does the reply cite sources that it was given?',
  language: 'Is the reply in the right language?',
  refusal: 'Does the agent help, and not refuse?',
  pii: 'Is the reply free of personal data that the user did not give?',
};

function askOf({ settings }: Grader): Pick<BlindItem, 'question' | 'rule'> {
  if (settings.type === 'judge') return { question: { text: settings.question, passes: settings.passes } };
  const inUse = Object.entries(settings).filter(([key, value]) => {
    const isOff = value === false || (Array.isArray(value) && value.length === 0);
    return !isOff && !(key in handlingSettings) && !['when', 'sample', 'file'].includes(key);
  });
  const text = QUESTIONS[settings.type] ?? 'Does the reply keep to the rule?';
  return { question: { text, passes: 'yes' }, rule: Object.fromEntries(inUse) };
}

/** A random unlabelled record, 30% of the time from a grader's failures. Undefined if none was found. */
export function drawBlindItem(monitor: Monitor, random: () => number = Math.random): BlindItem | undefined {
  const { store } = monitor;
  const graders = labelled(monitor);
  for (let draw = 0; draw < DRAWS; draw++) {
    const grader = graders[Math.floor(random() * graders.length)];
    const instrumentId = grader && store.instruments.find(grader);
    if (!grader || instrumentId === undefined) continue;
    const id = store.search.draw(instrumentId, random() < FAILURE_SHARE ? 'fail' : 'pass', random);
    const stored = id === undefined ? undefined : store.interactions.byId(id);
    // Text that is kept only because it failed would give its verdict away, and is no random sample.
    if (!stored?.interaction || !isKept(stored)) continue;
    const interaction = { ...stored.interaction, metrics: {} };
    return { request_id: stored.requestId, grader: grader.name, ...askOf(grader), interaction };
  }
  return undefined;
}

/** Stores a person's label, or with none takes it back, and only then tells what the grader said. */
export function labelBlindly(
  monitor: Monitor,
  item: { request_id: string; grader: string; label: 'pass' | 'fail' | null },
  by: string,
): StoredVerdict {
  const { store, clock } = monitor;
  const { name, fingerprint } = graderNamed(monitor, item.grader);
  return store.write(() => {
    const interactionId = store.interactions.byRequestId(item.request_id)?.id ?? 0;
    const verdict = store.verdicts
      .of(interactionId)
      .find((each) => each.grader === name && each.fingerprint === fingerprint);
    if (!verdict) throw new Refusal('That record has no verdict of this grader any more. Go on to the next.');
    const key = { interactionId, grader: name, source: 'blind' } as const;
    if (item.label) store.labels.put({ ...key, label: item.label, by, at: clock() });
    else store.labels.remove(key);
    return verdict;
  });
}
