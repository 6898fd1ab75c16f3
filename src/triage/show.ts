import type { Candidate, Example } from '../domain/candidate.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import type { Interaction } from '../domain/interaction.ts';
import { caseToolkit } from '../golden/grade-case.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import { type Draft, draftCase } from './draft.ts';
import { type CandidateSummary, candidateNamed, summarizeCandidate } from './list.ts';

export interface CandidateReport extends CandidateSummary {
  /** Newest first, each with the case that accepting it would draft. */
  examples: { request_id: string; reason: string; quote: string | null; interaction: Interaction; draft: GoldenCase }[];
}

const caseToolkits = new WeakMap<Toolkit, Toolkit>();

/** Made once for a monitor, since each has threads of its own for users' modules. */
export function caseToolkitOf(monitor: Monitor): Toolkit {
  const toolkit = caseToolkits.get(monitor) ?? caseToolkit(monitor.config, monitor.clock);
  caseToolkits.set(monitor, toolkit);
  return toolkit;
}

export function draftFrom(monitor: Monitor, candidate: Candidate, example: Example): Promise<Draft> {
  return draftCase(caseToolkitOf(monitor), candidate, example, monitor.config.unit === 'conversation');
}

export async function candidateReport(monitor: Monitor, id: string): Promise<CandidateReport> {
  const candidate = candidateNamed(monitor.store, id);
  const examples = monitor.store.candidates.examples(id).map(async (example) => {
    const { requestId, reason, quote, interaction } = example;
    return {
      request_id: requestId,
      reason,
      quote,
      interaction,
      draft: (await draftFrom(monitor, candidate, example)).case,
    };
  });
  return { ...summarizeCandidate(monitor, candidate), examples: await Promise.all(examples) };
}
