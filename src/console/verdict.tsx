import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect } from 'preact/hooks';
import { formatTime } from '../domain/format.ts';
import type { OverallVerdict } from '../report/verdict.ts';
import { get, WRITTEN } from './api.ts';
import type { Tone } from './parts/badge.tsx';
import { href } from './route.ts';
import { type Data, useLive, useLoad } from './use-data.ts';

export interface ShownVerdict {
  /** Absent when the monitor's present verdict is not known. */
  verdict?: OverallVerdict['verdict'];
  tone: Tone;
  words: string;
  reasons: string[];
}

const LOOKS: Record<OverallVerdict['verdict'], Pick<ShownVerdict, 'tone' | 'words'>> = {
  ok: { tone: 'good', words: 'No drop found' },
  worse: { tone: 'bad', words: 'Worse' },
  cannot_tell: { tone: 'unsure', words: 'Cannot tell' },
};
const CHECKING: ShownVerdict = { tone: 'plain', words: 'Checking…', reasons: [] };
/** Less than the time between refreshes, so that a hung server is found out before the next. */
const PATIENCE_MS = 10_000;
/** A run of triage decisions asks for the verdict once, when it pauses. */
const PAUSE_MS = 700;

/** An answer that is old, or could not be refreshed, is no verdict. */
export function shownVerdict({ value, error, isOld, loadedAt }: Data<OverallVerdict>): ShownVerdict {
  if (error !== undefined) {
    const last = value && loadedAt && `At ${formatTime(loadedAt)} UTC it said: ${LOOKS[value.verdict].words}.`;
    return { ...LOOKS.cannot_tell, reasons: [last ? `${error} ${last}` : error] };
  }
  return !value || isOld ? CHECKING : { verdict: value.verdict, reasons: value.reasons, ...LOOKS[value.verdict] };
}

const VerdictContext = createContext(CHECKING);

export function useVerdict(): ShownVerdict {
  return useContext(VerdictContext);
}

interface Props {
  /** The verdict is asked for again with each view, so that the two agree. */
  view: string;
  /** The rest of the tab's title. */
  title: string;
  children: ComponentChildren;
}

/** A refresh draws only those that use the verdict, and leaves the rest of the screen alone. */
export function LiveVerdict({ view, title, children }: Props): JSX.Element {
  const loaded = useLoad('verdict', () => get<OverallVerdict>('verdict', PATIENCE_MS));
  // A hidden tab's title is still read.
  const data = useLive(loaded, { whileHidden: true });
  const shown = shownVerdict(data);
  useLayoutEffect(() => {
    if (!data.isLoading) data.reload();
  }, [view]);
  useEffect(() => {
    let timer = 0;
    const reloadSoon = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(data.reload, PAUSE_MS);
    };
    addEventListener(WRITTEN, reloadSoon);
    return () => {
      clearTimeout(timer);
      removeEventListener(WRITTEN, reloadSoon);
    };
  }, []);
  useLayoutEffect(() => {
    const forget = (): void => {
      document.title = title;
    };
    document.title = `${shown.words} · ${title}`;
    // A browser may put a hidden tab to sleep, and its title would go on claiming what nothing checks.
    document.addEventListener('freeze', forget);
    return () => {
      document.removeEventListener('freeze', forget);
      forget();
    };
  });
  return <VerdictContext.Provider value={shown}>{children}</VerdictContext.Provider>;
}

/** The bar has its own link, and no room for a command that only points elsewhere. */
const gistOf = (reason = ''): string => reason.replace(/ See `[^`]+`\.$/, '').replaceAll('`', '');

/** It is always one line high, so that a change moves nothing under a person's hands. */
export function VerdictBar({ isOverview }: { isOverview: boolean }): JSX.Element {
  const { verdict, tone, words, reasons } = useVerdict();
  const gist = verdict === 'ok' ? 'in the latest traffic, against the baseline' : gistOf(reasons[0]);
  // The overview gives the reasons in full.
  const isTold = isOverview && verdict !== undefined;
  return (
    <section class={`verdict ${tone}`} aria-label="Verdict">
      <strong role="status">{words}</strong>
      {!isTold && (
        <span class="clip" title={gist}>
          {gist}
        </span>
      )}
      {verdict && !isTold && <a href={href('')}>{reasons.length > 1 ? `All ${reasons.length} reasons` : 'Details'}</a>}
    </section>
  );
}
