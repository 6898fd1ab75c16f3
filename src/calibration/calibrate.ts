import { UsageError } from '../domain/errors.ts';
import { plural } from '../domain/format.ts';
import { didYouMean } from '../domain/spelling.ts';
import type { Grader } from '../graders/grader.ts';
import { judgeSettings } from '../judge/settings.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Store } from '../store/store.ts';
import { type Ask, createAsk, type Spent } from './ask.ts';
import { type Influences, influencesOn } from './influences.ts';
import type { LabelRow } from './label-row.ts';
import { type Batches, type LabelsFile, readLabelsFile } from './labels-file.ts';
import { isDecided, type Measured, measure } from './measure.ts';
import { type LabelledSample, sampleOfDecisions, sampleOfPairs, sampleOfRecords, sampleOfStored } from './sample.ts';
import { judgeStanding } from './standing.ts';

export interface CalibrationRequest {
  /** The rows of a labels file. Without one, the labels are people's decisions in the database. */
  labels?: Batches;
  grader?: string;
  /** At most so many records of each grader are judged again, and as many without their reference. */
  repeat: number;
  by: string;
}

export interface CalibrationReport extends Measured, Influences {
  grader: string | null;
  /** Whether it is now the grader's calibration. */
  stored: boolean;
}

export interface Calibrated extends Omit<LabelsFile, 'rows'> {
  calibrations: CalibrationReport[];
  spent: Spent;
}

const ORIGINS: Record<LabelledSample['source'], string> = {
  decisions: "people's decisions",
  stored: 'a file of labels for stored records',
  records: 'a file of labelled records',
  pairs: 'a file of bare pairs, whose verdicts are taken on trust to be those of this grader',
};

const judgeGraders = ({ graders }: Monitor): Grader[] => graders.filter(({ kind }) => kind === 'judge');

function remedyFor(monitor: Monitor, name = ''): string {
  const names = judgeGraders(monitor).map((grader) => grader.name);
  if (names.length === 0) return 'Add a grader of type judge to the config, or give a file of item,judge,human pairs.';
  return (name && didYouMean(name, names)) || `Name one of ${names.join(', ')} with --grader or in a grader column.`;
}

/** A run that settles nothing, as in an outage or with no labels, must not undo one that did. */
function keep(monitor: Monitor, grader: Grader, report: CalibrationReport, by: string): CalibrationReport {
  const { store, clock } = monitor;
  const { items, source, state, notes } = report;
  if (items === 0) return report;
  return store.write(() => {
    if (state === 'uncalibrated' && judgeStanding(monitor, grader)?.state !== 'uncalibrated') {
      return { ...report, notes: [...notes, "The grader's earlier calibration stands."] };
    }
    const stored = { ...report, stored: true };
    const kappa = report.kappa?.value ?? null;
    store.labels.setCalibration(store.instruments.idOf(grader), {
      at: clock(),
      items,
      kappa,
      report: stored,
    });
    const reason = `kappa ${kappa?.toFixed(2) ?? 'unknown'} on ${plural(items, 'label')}, from ${ORIGINS[source]}`;
    audit(monitor, 'judge calibrate', grader.name, { by, reason });
    return stored;
  });
}

function sampleOf(store: Store, grader: Grader, ask: Ask, rows?: LabelRow[]): LabelledSample | Promise<LabelledSample> {
  if (!rows) return store.read(() => sampleOfDecisions(store, grader));
  if (rows[0]?.kind === 'pairs') return sampleOfPairs(rows);
  return rows[0]?.kind === 'records' ? sampleOfRecords(ask, rows) : sampleOfStored(store, grader, rows);
}

/** Measures judge graders against people's labels, and stores each result for the grader's current fingerprint. */
export async function calibrateJudge(monitor: Monitor, request: CalibrationRequest): Promise<Calibrated> {
  const { config, masker } = monitor;
  const { labels, repeat, by } = request;
  const graders = judgeGraders(monitor).filter(({ name }) => name === (request.grader ?? name));
  if (graders.length === 0 && (request.grader !== undefined || !labels)) {
    const cause =
      request.grader === undefined ? 'There is no judge grader' : `"${request.grader}" is not a judge grader`;
    throw new UsageError(`${cause}. ${remedyFor(monitor, request.grader)}`);
  }
  const minKappa = judgeSettings.shape.min_kappa.parse(config.judge?.min_kappa);
  const only = graders.length === 1 ? graders[0]?.name : undefined;
  const { rows, ...file } = await readLabelsFile(monitor, labels ?? [], only);
  const result: Calibrated = { calibrations: [], spent: { calls: 0, cost: 0 }, ...file };

  const reportOn = async (sample: LabelledSample, grader: string | null, ask?: Ask): Promise<CalibrationReport> => ({
    grader,
    stored: false,
    ...measure(sample, minKappa),
    ...(await influencesOn(sample.pairs.filter(isDecided), config.unit, repeat, ask)),
  });
  const calibrate = async (grader: Grader, own?: LabelRow[]): Promise<void> => {
    const ask = createAsk(monitor, grader, result.spent);
    const report = await reportOn(await sampleOf(monitor.store, grader, ask, own), grader.name, ask);
    result.calibrations.push(keep(monitor, grader, report, by));
  };

  if (!labels) for (const grader of graders) await calibrate(grader);
  for (const [name, own] of Map.groupBy(rows, (row) => row.grader)) {
    const grader = graders.find((each) => each.name === name);
    if (own[0]?.kind === 'pairs' && request.grader === undefined) {
      // Nothing ties bare pairs to a grader, or to its present question and model, but the word of whoever names it.
      result.calibrations.push(await reportOn(sampleOfPairs(own), name && name !== only ? masker.text(name) : null));
    } else if (grader) {
      await calibrate(grader, own);
    } else if (!judgeGraders(monitor).some((other) => other.name === name)) {
      const error = `the row names no judge grader of the config. ${remedyFor(monitor, name)}`;
      for (const { place } of own) result.rejected.push({ place, error });
    }
  }
  return result;
}
