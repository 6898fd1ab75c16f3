import type { JSX } from 'preact';
import { percent } from '../../domain/format.ts';

export function ShareBar({ share, tone }: { share: number; tone: 'bad' | 'plain' }): JSX.Element {
  return (
    <span class="share">
      <svg viewBox="0 0 64 6" aria-hidden="true">
        <rect class="track" width="64" height="6" rx="3" />
        <rect class={tone} width={64 * share} height="6" rx="3" />
      </svg>
      {percent(share)}
    </span>
  );
}
