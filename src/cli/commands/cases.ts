import { listCandidates } from '../../review/list.ts';
import { type Options, withMonitor } from '../context.ts';
import { show } from '../terminal.ts';
import { candidateTable } from '../views/candidates.ts';

export function list(options: Options): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, listCandidates(monitor), (candidates) =>
      candidates.length > 0 ? candidateTable(candidates) : 'No confirmed failure is waiting.',
    ),
  );
}
