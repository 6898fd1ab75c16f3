import { ANY_AGENT, TOOLS_WORK } from './candidates.ts';
import type { Proposal } from './proposal.ts';

/** A config for records that have not been seen. */
export function starter(service: string): Proposal {
  const doubtful = true;
  return {
    service,
    fields: [{ key: 'output', value: 'reply.text', doubtful }],
    settings: [
      { key: 'sample', value: { rate: 0.05 }, why: 'The share of requests that is graded. Use 1 for a small file.' },
      { key: 'slices', value: ['intent'], why: 'Each value of these is watched on its own.', doubtful },
      { key: 'versions', value: ['prompt', 'model'], why: 'Each new value of these is tested on its own.', doubtful },
    ],
    graders: [...ANY_AGENT, { ...TOOLS_WORK, doubtful }],
    warnings: [],
  };
}
