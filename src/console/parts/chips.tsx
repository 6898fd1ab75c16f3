import type { JSX } from 'preact';
import type { Labels } from '../../domain/labels.ts';
import { pairsOf } from '../links.ts';

export function Chips({ labels, none }: { labels: Labels; none?: string }): JSX.Element {
  const pairs = pairsOf(labels);
  return (
    <span class="chips">
      {pairs.length === 0 && none}
      {pairs.map((pair) => (
        <span key={pair} class="chip">
          {pair}
        </span>
      ))}
    </span>
  );
}
