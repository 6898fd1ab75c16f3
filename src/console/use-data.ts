import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { get } from './api.ts';

export interface Data<T> {
  /** With `error`, it is the last answer that did arrive. */
  value?: T;
  error?: string;
  loadedAt?: string;
  reload(): void;
}

/** What was loaded under one key is never handed out under another. */
export function useLoad<T>(key: string, load: () => Promise<T>): Data<T> {
  const [state, setState] = useState<Omit<Data<T>, 'reload'> & { key?: string }>({});
  const [round, setRound] = useState(0);
  useLayoutEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setState({ key, value, loadedAt: new Date().toISOString() }),
      ({ message }: Error) => isWanted && setState((last) => ({ ...(last.key === key && last), key, error: message })),
    );
    return () => {
      isWanted = false;
    };
  }, [key, round]);
  return { ...(state.key === key && state), reload: () => setRound((last) => last + 1) };
}

export function useData<T>(path: string): Data<T> {
  return useLoad(path, () => get<T>(path));
}

const REFRESH_MS = 15_000;

/** Refreshes while the tab is seen. A request gives up before the next is due, or a hung server would look calm. */
export function useLiveData<T>(path: string): Data<T> {
  const data = useLoad(path, () => get<T>(path, REFRESH_MS - 1000));
  useEffect(() => {
    let timer = 0;
    const restart = (): void => {
      clearInterval(timer);
      if (!document.hidden) timer = window.setInterval(data.reload, REFRESH_MS);
    };
    const resume = (): void => {
      restart();
      if (!document.hidden) data.reload();
    };
    restart();
    document.addEventListener('visibilitychange', resume);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', resume);
    };
  }, []);
  return data;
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
