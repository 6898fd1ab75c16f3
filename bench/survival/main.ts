import { startKafka } from '../../test/services/support/index.ts';
import { fuzz } from '../../test/survival/support/fuzz.ts';
import { surviveKills } from '../../test/survival/support/kills.ts';
import { floodLabels } from '../../test/survival/support/labels.ts';
import { inScratch } from '../support/product.ts';
import { soak } from './soak.ts';

/** The long forms of the tests in test/survival. Each throws if its guarantee does not hold. */
const TRIALS: Record<string, () => Promise<object>> = {
  async kills() {
    const broker = await startKafka();
    return inScratch((folder) => surviveKills(folder, broker, 200)).finally(() => broker.stop());
  },
  decoders: () => Promise.all([2, 3].map((seed) => inScratch((folder) => fuzz(folder, 50_000, seed, 1_800_000)))),
  labels: () => inScratch((folder) => floodLabels(folder, 1_000_000)),
  soak,
};

const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(TRIALS)) {
  const trial = TRIALS[name];
  if (!trial) throw new Error(`There is no trial "${name}". Choose from: ${Object.keys(TRIALS).join(', ')}.`);
  console.log(name, JSON.stringify(await trial()));
}
