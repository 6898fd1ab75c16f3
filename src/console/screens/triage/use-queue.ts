import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { prefetch } from '../../api.ts';
import { href, redirect } from '../../route.ts';

/** A decision that has been saved. */
export interface Done {
  summary: string;
  /** Returns what to tell the person. */
  undo(): Promise<string>;
}

export interface TriageQueue {
  /** A candidate's id, or `BLIND`. */
  current: string;
  /** Changes whenever a new item is due, even under the same address. */
  turn: number;
  position: string;
  left: number;
  reviewed: number;
  news: string;
  move(by: 1 | -1): void;
  finish(done: Done): void;
  undo(): Promise<void>;
}

export const BLIND = 'blind';
const CANDIDATES_PER_BLIND = 3;

/** The order of review: the candidates as listed, a blind item after every third, and only blind ones at the end. */
export function useQueue(ids: string[], asked: string | null): TriageQueue {
  const [history, setHistory] = useState<(Done & { item: string })[]>([]);
  const [{ turn, news }, setTurn] = useState({ turn: 0, news: '' });
  const [place, setPlace] = useState(0);
  const isOpen = (id: string): boolean => !history.some(({ item }) => item === id);
  const current = asked ?? ids.find(isOpen) ?? BLIND;
  const index = ids.indexOf(current);
  const at = index < 0 ? place : index;
  const others = [...ids.slice(at + 1), ...ids.slice(0, at + 1)].filter((id) => isOpen(id) && id !== current);

  const show = (id: string, said: string): void => {
    // A save may end after the person has gone to another screen.
    if (!location.hash.startsWith(href('triage'))) return;
    setPlace(at);
    setTurn((last) => ({ turn: last.turn + 1, news: said }));
    redirect(href('triage', { id }));
  };
  useLayoutEffect(() => {
    if (!asked) redirect(href('triage', { id: current }));
  }, [asked]);
  useEffect(() => {
    if (others[0]) prefetch(`candidates/${others[0]}`);
    prefetch(BLIND);
    scrollTo(0, 0);
  }, [current, turn]);

  return {
    current,
    turn,
    news,
    position: index < 0 ? '' : `${index + 1} of ${ids.length}`,
    left: ids.filter(isOpen).length,
    reviewed: history.length,
    move: (by) => show(others.at(by > 0 ? 0 : -1) ?? BLIND, ''),
    finish: (done) => {
      const all = [...history, { ...done, item: current }];
      const streak = all.length - 1 - all.findLastIndex(({ item }) => item === BLIND);
      setHistory(all);
      show(streak >= CANDIDATES_PER_BLIND ? BLIND : (others[0] ?? BLIND), done.summary);
    },
    undo: async () => {
      const last = history.at(-1);
      if (!last) return;
      const said = await last.undo();
      setHistory(history.slice(0, -1));
      // A blind item is not asked again: its verdict has been seen.
      show(last.item === BLIND ? current : last.item, said);
    },
  };
}
