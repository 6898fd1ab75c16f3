import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Calibrated } from '../../../calibration/calibrate.ts';
import { formatNumber, formatTime } from '../../../domain/format.ts';
import type { JudgeView } from '../../../server/api/baselines.ts';
import { send } from '../../api.ts';
import { MeasureName } from '../../parts/badge.tsx';
import { Card, Empty, Facts, PageHead } from '../../parts/card.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Message } from '../../parts/message.tsx';
import { SignedForm } from '../../parts/signed-form.tsx';
import { href } from '../../route.ts';
import { useData } from '../../use-data.ts';
import { Calibration } from './calibration.tsx';

function Question({ judge, onChange }: { judge: JudgeView; onChange(): void }): JSX.Element {
  const { grader, question, labels, anchors, moves, calibration } = judge;
  // A run that is not stored, as for want of labels, still has something to say.
  const [unstored, setUnstored] = useState<Calibrated['calibrations'][number]>();
  const calibrate = async (signed: object): Promise<void> => {
    const { calibrations } = await send<Calibrated>('judges/calibrate', { ...signed, grader });
    setUnstored(calibrations.find(({ stored }) => !stored));
    onChange();
  };
  const report = unstored ?? calibration;
  const flips =
    anchors &&
    `${formatNumber(anchors.judged)} on ${formatTime(anchors.checked_at)}: ${anchors.pass_to_fail} now fail, ${anchors.fail_to_pass} now pass`;
  return (
    <Card
      title={<MeasureName grader={grader} judge={judge} />}
      note={unstored ? 'This run was not stored' : calibration && `Measured ${formatTime(calibration.at)}`}
    >
      <p class="text">{question}</p>
      {moves.map(({ how, evidence }) => (
        <p key={how} class="callout bad">
          The judge has moved: {evidence}.
        </p>
      ))}
      <Facts
        tiles
        rows={[
          ['Blind labels', formatNumber(labels.blind)],
          ['Labels from triage', formatNumber(labels.triage)],
          ['Baseline records judged again', flips ?? 'None yet'],
        ]}
      />
      {report ? (
        <Calibration report={report} />
      ) : (
        <p class="callout unsure">
          Nobody knows yet how often this judge is right.{' '}
          <a href={href('triage', { id: 'blind' })}>Label records blindly</a>, and then calibrate it.
        </p>
      )}
      <SignedForm needs="triage" verb="Calibrate from these labels" unexplained act={calibrate} />
    </Card>
  );
}

export function JudgeScreen(): JSX.Element {
  const data = useData<JudgeView[]>('judges');
  return (
    <>
      <PageHead title="Judge" note="How far the model that grades can be believed, measured against people's labels." />
      <Loaded data={data}>
        {(judges) =>
          judges.length > 0 ? (
            judges.map((judge) => <Question key={judge.grader} judge={judge} onChange={data.reload} />)
          ) : (
            <div class="card">
              <Empty title="No model judges here">
                <Message text="Only code graders run. To ask a model a question about each record, add a `judge` section and a grader of `type: judge` to the config." />
              </Empty>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
