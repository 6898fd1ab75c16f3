import { loadConfig } from '../../config/load.ts';
import type { Signature } from '../../domain/baseline.ts';
import type { Delivery } from '../../domain/delivery.ts';
import { UsageError } from '../../domain/errors.ts';
import { readDeliveries } from '../../files/read.ts';
import { requireReadable } from '../../files/text.ts';
import { readExpectations } from '../../golden/expectation-text.ts';
import type { Monitor } from '../../pipeline/monitor.ts';
import { acceptDraft, draftNamed } from '../../review/accept-draft.ts';
import { addComplaints, addRequest, MAX_COMPLAINTS } from '../../review/add.ts';
import { type Acceptance, acceptCandidate, rejectCandidate, undoDecision } from '../../review/decide.ts';
import { candidateNamed, listCandidates, summarizeCandidate } from '../../review/list.ts';
import { candidateReport } from '../../review/show.ts';
import { type Options, signatureOf, withMonitor } from '../context.ts';
import { bullets, page, printable, section, show } from '../terminal.ts';
import { acceptedPage, candidatePage, candidateTable } from '../views/candidates.ts';

interface DecisionOptions extends Options, Partial<Signature> {
  example?: number;
  id?: string;
  expect?: string[];
  forbid?: string[];
  reference?: string;
  risk?: string;
}

const hasExpectations = ({ expect, forbid, reference }: DecisionOptions): boolean =>
  Boolean(expect ?? forbid ?? reference);

/** What is given on the command line adds to what was drafted. */
function acceptanceOf(options: DecisionOptions): Acceptance {
  const expected = readExpectations(options.expect ?? []);
  return {
    ...signatureOf(options),
    example: options.example,
    edit: (draft) => ({
      id: options.id ?? draft.id,
      risk: options.risk ?? draft.risk,
      expect: { ...draft.expect, ...expected },
      forbidden: [...new Set([...draft.forbidden, ...(options.forbid ?? [])])],
      reference: options.reference ?? draft.reference,
    }),
  };
}

const summary = (monitor: Monitor, id: string) => summarizeCandidate(monitor, candidateNamed(monitor, id));

export function list(options: Options & { state: string }): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, listCandidates(monitor, options.state), (candidates) =>
      candidates.length > 0
        ? candidateTable(candidates)
        : options.state === 'open'
          ? 'No confirmed failure is waiting.'
          : 'There is none.',
    ),
  );
}

export function display(id: string, options: DecisionOptions): Promise<void> {
  return withMonitor(options, async (monitor) =>
    show(options, await candidateReport(monitor, id), (report) => candidatePage(report, options.example ?? 1)),
  );
}

export function accept(id: string, options: DecisionOptions): Promise<void> {
  // A draft may be accepted in a checkout that has no database yet, and the audit log needs one.
  const named = draftNamed(loadConfig(options.config), id);
  return withMonitor(
    options,
    async (monitor) => {
      const draft = monitor.store.candidates.byId(id) ? undefined : named;
      if (!draft) return show(options, await acceptCandidate(monitor, id, acceptanceOf(options)), acceptedPage);
      if (hasExpectations(options) || options.risk || options.id)
        throw new UsageError(`A draft is accepted as it stands. Edit ${draft.file} first.`);
      acceptDraft(monitor, draft, signatureOf(options));
      show(options, { id, file: draft.file }, () => printable(`${id} is now in the gate. Commit ${draft.file}.`));
    },
    { ifMissing: named === undefined ? 'refuse' : 'create' },
  );
}

export function reject(id: string, options: DecisionOptions & { note?: string }): Promise<void> {
  return withMonitor(options, (monitor) => {
    rejectCandidate(monitor, id, { ...options, ...signatureOf(options) });
    show(
      options,
      summary(monitor, id),
      () => `Candidate ${id} is rejected. Its repeats are still counted, and are not queued again.`,
    );
  });
}

export function undo(id: string, options: DecisionOptions): Promise<void> {
  return withMonitor(options, (monitor) => {
    const exported = undoDecision(monitor, id, signatureOf(options));
    show(options, { ...summary(monitor, id), exported }, () =>
      page(
        `Candidate ${id} is open again.`,
        section('Its case was exported. Remove these yourself', exported, bullets),
      ),
    );
  });
}

async function addFile(monitor: Monitor, file: string, signature: Signature): Promise<string[]> {
  let deliveries: Delivery[] = [];
  for await (const batch of readDeliveries(file, { maxBytes: monitor.config.limits.record })) {
    deliveries = deliveries.concat(batch);
    if (deliveries.length > MAX_COMPLAINTS) break;
  }
  const { ids, problems } = addComplaints(monitor, deliveries, signature);
  for (const problem of problems) console.error(printable(`${file} ${problem}`));
  if (ids.length === 0) throw new UsageError(`${file}: no valid record was found, so nothing was added.`);
  return ids;
}

export function add(requestId: string | undefined, options: DecisionOptions & { file?: string }): Promise<void> {
  if ((requestId === undefined) === (options.file === undefined))
    throw new UsageError('Give either a request id or --file FILE.');
  if (options.file !== undefined) requireReadable(options.file);
  return withMonitor(
    options,
    async (monitor) => {
      const signature = signatureOf(options);
      const ids =
        requestId === undefined
          ? await addFile(monitor, String(options.file), signature)
          : [addRequest(monitor, requestId, signature)];
      const [id] = ids;
      if (id && ids.length === 1 && hasExpectations(options))
        return show(options, await acceptCandidate(monitor, id, acceptanceOf(options)), acceptedPage);
      show(
        options,
        ids.map((each) => summary(monitor, each)),
        (added) =>
          page(
            candidateTable(added),
            'Say what was wrong with each: `cases accept ID` with --expect, --forbid or --reference.',
          ),
      );
    },
    { ifMissing: options.file === undefined ? 'refuse' : 'create' },
  );
}
