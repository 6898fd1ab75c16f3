import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatDuration, formatTime, percent } from '../../domain/format.ts';
import type { Timeline } from '../../report/timeline.ts';
import { type PassRate, rateName, rateText } from '../parts/rate.tsx';
import { intervalPath, linePath, rateTicks, runsOf, type Scale, scale, timeTicks } from './scale.ts';

export interface Mark {
  at: string;
  label: string;
  kind: 'alert' | 'version';
}

interface Props {
  timeline: Timeline;
  baseline: PassRate | null;
  marks: Mark[];
  /** The rate is the share that could be graded, which no floor bounds. */
  ofErrors: boolean;
}

const [LEFT, RIGHT, PLOT, AXIS, MARK_ROW] = [40, 8, 190, 24, 15];
/** A frame that is out of the layout measures 0. */
const LEAST_WIDTH = 240;

/** Each label has a row of its own, so that marks close in time never overlap. */
function Marks({ marks, x, width, bottom }: { marks: Mark[]; x: Scale; width: number; bottom: number }): JSX.Element {
  return (
    <>
      {marks.map(({ at, label, kind }, row) => {
        const place = x(Date.parse(at));
        const isLate = place > width / 2;
        return (
          <g key={row} class={`mark ${kind}`} transform={`translate(${place})`}>
            <line y1={row * MARK_ROW + 2} y2={bottom} />
            <text x={isLate ? -5 : 5} y={row * MARK_ROW + 11} text-anchor={isLate ? 'end' : 'start'}>
              {label}
            </text>
          </g>
        );
      })}
    </>
  );
}

/** A pass rate over time. It needs at least one point with votes. */
export function RateChart({ timeline, baseline, marks: given, ofErrors }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(LEAST_WIDTH);
  const [chosen, choose] = useState(Infinity);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(Math.max(LEAST_WIDTH, entry.contentRect.width)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const floor = ofErrors ? undefined : timeline.floor;
  const [from, to] = [Date.parse(timeline.from), Date.parse(timeline.to)];
  const marks = given.filter(({ at }) => Date.parse(at) >= from && Date.parse(at) <= to);
  const runs = runsOf(timeline);
  const points = runs.flat();
  // The wide interval of a thin step, such as the unfinished last one, is cut off rather than flatten all the rest.
  const meanVotes = points.reduce((sum, { rate }) => sum + rate.votes, 0) / points.length;
  const shown = points.flatMap(({ rate }) => (rate.votes < meanVotes / 2 ? [rate.rate] : [rate.low, rate.high]));
  const ticks = rateTicks([...shown, ...(baseline ? [baseline.low, baseline.high] : []), ...(floor ? [floor] : [])]);
  const top = marks.length * MARK_ROW + 10;
  const [right, bottom] = [width - RIGHT, top + PLOT];
  const [x, y] = [scale(from, to, LEFT, right), scale(ticks[0] ?? 0, ticks.at(-1) ?? 1, bottom, top)];
  const index = Math.max(0, Math.min(chosen, points.length - 1));
  const point = points[index];
  const reading = point && `${formatTime(point.at)}, for ${formatDuration(point.length)}: ${rateText(point.rate)}`;

  const onPointer = ({ clientX }: PointerEvent): void => {
    const place = clientX - (frame.current?.getBoundingClientRect().left ?? 0);
    const distances = points.map(({ time }) => Math.abs(x(time) - place));
    choose(distances.indexOf(Math.min(...distances)));
  };
  return (
    <figure class="stack tight">
      <div
        ref={frame}
        class="chart"
        role="slider"
        tabIndex={0}
        aria-label={`${rateName(ofErrors)} over time`}
        aria-valuemin={0}
        aria-valuemax={points.length - 1}
        aria-valuenow={index}
        aria-valuetext={reading}
        onPointerMove={onPointer}
        onPointerDown={onPointer}
        onKeyDown={({ key }) => choose(index + Number(key === 'ArrowRight') - Number(key === 'ArrowLeft'))}
      >
        <svg width={width} height={bottom + AXIS} aria-hidden="true">
          {ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line class="grid" x1={LEFT} x2={right} />
              <text x={LEFT - 6} y="4" text-anchor="end">{`${Math.round(tick * 100)}%`}</text>
            </g>
          ))}
          {timeTicks(from, to, width / 80).map(({ time, label }) => (
            <g key={time} transform={`translate(${x(time)} ${bottom})`}>
              <line class="grid" y2="5" />
              <text y="18" text-anchor={x(time) > right - 16 ? 'end' : 'middle'}>
                {label}
              </text>
            </g>
          ))}
          {baseline && <path class="band" d={`M${LEFT},${y(baseline.high)}H${right}V${y(baseline.low)}H${LEFT}Z`} />}
          {baseline && <path class="baseline" d={`M${LEFT},${y(baseline.rate)}H${right}`} />}
          {floor !== undefined && <path class="floor" d={`M${LEFT},${y(floor)}H${right}`} />}
          <path class="interval" d={intervalPath(runs, x, (rate) => Math.max(top, Math.min(bottom, y(rate))))} />
          <Marks marks={marks} x={x} width={width} bottom={bottom} />
          <path class="line" d={linePath(runs, x, y)} />
          {point && <circle class="cursor" cx={x(point.time)} cy={y(point.rate.rate)} r="4" />}
        </svg>
      </div>
      <figcaption class="legend">
        <span class="key live">{reading}</span>
        {baseline && <span class="key approved">Baseline: {rateText(baseline)}</span>}
        {floor !== undefined && <span class="key lowest">Floor: {percent(floor)}</span>}
      </figcaption>
    </figure>
  );
}
