import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { get } from './api.ts';

export interface Data<T> {
  /** With `error`, it is the last answer that did arrive. */
  value?: T;
  error?: string;
  loadedAt?: string;
  isLoading: boolean;
  /** It should have been refreshed by now, as after a hidden tab's or a laptop's sleep. */
  isOld?: boolean;
  reload(): void;
}

/** What was loaded under one key is never handed out under another. */
export function useLoad<T>(key: string, load: () => Promise<T>): Data<T> {
  const [state, setState] = useState<Partial<Data<T>> & { key?: string; round?: number }>({});
  const [round, setRound] = useState(0);
  useLayoutEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setState({ key, round, value, loadedAt: new Date().toISOString() }),
      ({ message }: Error) =>
        isWanted && setState((last) => ({ ...(last.key === key && last), key, round, error: message })),
    );
    return () => {
      isWanted = false;
    };
  }, [key, round]);
  const isLoading = state.key !== key || state.round !== round;
  return { ...(state.key === key && state), isLoading, reload: () => setRound((last) => last + 1) };
}

export function useData<T>(path: string): Data<T> {
  return useLoad(path, () => get<T>(path));
}

const REFRESH_MS = 15_000;
const OLD_MS = 2 * REFRESH_MS;

/** Everything live refreshes on one beat, so that the parts of a screen tell of the same moment. */
const listeners = new Set<() => void>();
const beat = (): void => {
  for (const listener of listeners) listener();
};
setInterval(beat, REFRESH_MS);
for (const event of ['visibilitychange', 'resume']) document.addEventListener(event, beat);

/** Keeps data up to date. A request under way is left to fail by itself, or a hung server would look calm. */
export function useLive<T>(data: Data<T>, { isOn = true, whileHidden = false } = {}): Data<T> {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const refresh = (): void => {
      if (!isOn || (document.hidden && !whileHidden)) return;
      if (data.isLoading) redraw({});
      else data.reload();
    };
    listeners.add(refresh);
    return () => listeners.delete(refresh);
  });
  return { ...data, isOld: isOn && data.loadedAt !== undefined && Date.now() - Date.parse(data.loadedAt) > OLD_MS };
}

export interface Action {
  isBusy: boolean;
  error?: string;
  /** Does nothing while earlier work is under way. */
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false });
  const isRunning = useRef(false);
  const finish = (error?: string): void => {
    isRunning.current = false;
    setState({ isBusy: false, error });
  };
  const run = (work: () => Promise<unknown>): void => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    work().then(
      () => finish(),
      ({ message }: Error) => finish(message),
    );
  };
  return { ...state, run };
}
