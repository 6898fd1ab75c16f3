import type { Command } from 'commander';
import { loadConfig } from '../../config/load.ts';
import type { Attribution } from '../../domain/baseline.ts';
import type { Delivery } from '../../domain/delivery.ts';
import { UsageError } from '../../domain/errors.ts';
import { requireReadable } from '../../domain/text.ts';
import { acceptDraft, draftNamed } from '../../golden/accept-draft.ts';
import { readExpectations } from '../../golden/expectation-text.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { readDeliveries } from '../../sources/files/read.ts';
import { addComplaints, addRequest, MAX_COMPLAINTS } from '../../triage/add.ts';
import { type Acceptance, acceptCandidate, rejectCandidate, undoDecision } from '../../triage/decide.ts';
import { candidateNamed, listCandidates, summarizeCandidate } from '../../triage/list.ts';
import { candidateReport } from '../../triage/show.ts';
import { collect, command, offerAttributionOptions, wholeNumber } from '../arguments.ts';
import { attributionOf, type Options, withMonitor } from '../context.ts';
import { bullets, page, printable, section, show } from '../terminal.ts';
import { acceptedPage, candidatePage, candidateTable } from '../views/candidates.ts';
import { addSuiteCommands } from './suite.ts';

interface DecisionOptions extends Options, Partial<Attribution> {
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
    ...attributionOf(options),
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

const summary = (monitor: Monitor, id: string) => summarizeCandidate(monitor, candidateNamed(monitor.store, id));

function list(options: Options & { state: string }): Promise<void> {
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

function display(id: string, options: DecisionOptions): Promise<void> {
  return withMonitor(options, async (monitor) =>
    show(options, await candidateReport(monitor, id), (report) => candidatePage(report, options.example ?? 1)),
  );
}

function accept(id: string, options: DecisionOptions): Promise<void> {
  // A draft may be accepted in a checkout that has no database yet, and the audit log needs one.
  const named = draftNamed(loadConfig(options.config), id);
  return withMonitor(
    options,
    async (monitor) => {
      const draft = monitor.store.candidates.byId(id) ? undefined : named;
      if (!draft) return show(options, await acceptCandidate(monitor, id, acceptanceOf(options)), acceptedPage);
      if (hasExpectations(options) || options.risk || options.id)
        throw new UsageError(`A draft is accepted as it stands. Edit ${draft.file} first.`);
      acceptDraft(monitor, draft, attributionOf(options));
      show(options, { id, file: draft.file }, () => printable(`${id} is now in the gate. Commit ${draft.file}.`));
    },
    { ifMissing: named === undefined ? 'refuse' : 'create' },
  );
}

function reject(id: string, options: DecisionOptions & { note?: string }): Promise<void> {
  return withMonitor(options, (monitor) => {
    rejectCandidate(monitor, id, { ...options, ...attributionOf(options) });
    show(
      options,
      summary(monitor, id),
      () => `Candidate ${id} is rejected. Its repeats are still counted, and are not queued again.`,
    );
  });
}

function undo(id: string, options: DecisionOptions): Promise<void> {
  return withMonitor(options, (monitor) => {
    const exported = undoDecision(monitor, id, attributionOf(options));
    show(options, { ...summary(monitor, id), exported }, () =>
      page(
        `Candidate ${id} is open again.`,
        section('Its case was exported. Remove these yourself', exported, bullets),
      ),
    );
  });
}

async function addFile(monitor: Monitor, file: string, attribution: Attribution): Promise<string[]> {
  let deliveries: Delivery[] = [];
  for await (const batch of readDeliveries(file, { maxBytes: monitor.config.limits.record })) {
    deliveries = deliveries.concat(batch);
    if (deliveries.length > MAX_COMPLAINTS) break;
  }
  const { ids, problems } = addComplaints(monitor, deliveries, attribution);
  for (const problem of problems) console.error(printable(`${file} ${problem}`));
  if (ids.length === 0) throw new UsageError(`${file}: no valid record was found, so nothing was added.`);
  return ids;
}

function add(requestId: string | undefined, options: DecisionOptions & { file?: string }): Promise<void> {
  if ((requestId === undefined) === (options.file === undefined))
    throw new UsageError('Give either a request id or --file FILE.');
  if (options.file !== undefined) requireReadable(options.file);
  return withMonitor(
    options,
    async (monitor) => {
      const attribution = attributionOf(options);
      const ids =
        requestId === undefined
          ? await addFile(monitor, String(options.file), attribution)
          : [addRequest(monitor, requestId, attribution)];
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

function expecting(act: Command): Command {
  return offerAttributionOptions(act)
    .option('--id <id>', "the case's id, which is also its file's name")
    .option('--expect <path=value>', "a value that the agent's output must have; may be repeated", collect)
    .option('--forbid <phrase>', 'a phrase that the reply must not have; may be repeated', collect)
    .option('--reference <text>', 'a right answer, for the judge')
    .option('--risk <risk>', 'critical or normal');
}

export function define(program: Command): void {
  const group = program.command('cases').description('turn confirmed failures into golden cases');
  command(group, 'list', 'list the failures that await a decision, grouped, critical ones first', list).option(
    '--state <state>',
    'open, accepted, rejected or all',
    'open',
  );
  command(
    group,
    'show <id>',
    'show a candidate, its examples, and the case that accepting would draft',
    display,
  ).option('--example <number>', 'which of its examples to show', wholeNumber);
  expecting(
    command(group, 'accept <id>', 'make a candidate a golden case, or let a generated draft into the gate', accept),
  ).option('--example <number>', 'which of its examples to use', wholeNumber);
  offerAttributionOptions(
    command(group, 'reject <id>', 'close a candidate; --reason is grader_wrong, duplicate or wont_fix', reject),
  ).option('--note <text>', 'more on why');
  offerAttributionOptions(command(group, 'undo <id>', "take back a candidate's last decision", undo));
  expecting(
    command(
      group,
      'add [request-id]',
      'queue a stored request, or the records of a file; with expectations, accept it too',
      add,
    ),
  ).option('--file <file>', 'a complaint that was not sampled, as a record');
  addSuiteCommands(group);
}
