import type { ComponentChildren, JSX } from 'preact';
import { formatTime } from '../../domain/format.ts';
import type { Data } from '../use-data.ts';
import { Message } from './message.tsx';

export function Problem({ text, children }: { text?: string; children?: ComponentChildren }): JSX.Element | null {
  if (!text) return null;
  return (
    <div class="callout bad spread" role="alert">
      <Message text={text} />
      {children}
    </div>
  );
}

/** Data that could not be refreshed stays in view, greyed and dated. */
export function Loaded<T>({ data, children }: { data: Data<T>; children(value: T): ComponentChildren }): JSX.Element {
  const { value, error, loadedAt, isOld, reload } = data;
  const age = loadedAt ? `Not up to date: this is from ${formatTime(loadedAt)} UTC. ` : '';
  return (
    <>
      <Problem text={error && age + error}>
        <button type="button" onClick={reload}>
          Try again
        </button>
      </Problem>
      {value === undefined && !error && (
        <p class="loading" role="status">
          Loading…
        </p>
      )}
      {value !== undefined && <div class={error || isOld ? 'loaded stale' : 'loaded'}>{children(value)}</div>}
    </>
  );
}
