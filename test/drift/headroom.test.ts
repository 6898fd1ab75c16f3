import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Comparison, expectedRateOf } from '../../src/drift/comparison.ts';
import { Headroom } from '../../src/drift/headroom.ts';
import { seededRandom } from '../../src/stats/random.ts';

it('calls a window safe only while its rate is within the least effect, whatever is cast or taken back', async () => {
  const window = { from: 0, slot: 0 };
  let spared = 0;
  const property = fc.property(fc.nat(), (seed) => {
    const random = seededRandom(seed);
    const cells = [1, 0.1, 0.5].map((rate) => {
      return { k: 0, n: 0, expectedRate: expectedRateOf({ k: 3 * random(), n: 5 + 50 * random() }, rate) };
    });
    const headroom = new Headroom();
    const cast = [];
    for (let step = 0; step < 200; step++) {
      const [taken] = random() < 0.35 ? cast.splice(Math.floor(random() * cast.length), 1) : [];
      const vote = taken ?? { cell: cells[step % 3], loss: Number(random() < 0.15) };
      if (!taken) cast.push(vote);
      const n = taken ? -1 : 1;
      vote.cell.k += vote.loss * n;
      vote.cell.n += n;
      headroom.note({ minute: step, k: vote.loss * n, n }, vote.cell.expectedRate.weight);

      const votes = new Comparison();
      for (const cell of cells) votes.add(cell.expectedRate, cell.k, cell.n);
      if (!headroom.isSafe(window)) headroom.set(window, votes.gapTo(0.05));
      else if (votes.k > 0) {
        spared++;
        expect(votes.liveRate).toBeLessThan(votes.baselineRate + 0.05 + 1e-9);
      }
    }
  });
  await fc.assert(property, { seed: 6 });
  expect(spared).toBeGreaterThan(1000);
});
