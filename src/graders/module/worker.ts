// Runs in a worker thread: loads one user's module, says whether that worked, and then answers each interaction.
import { parentPort, workerData } from 'node:worker_threads';
import { createJiti } from 'jiti';
import { messageOf } from '../../domain/errors.ts';
import type { Interaction } from '../../domain/interaction.ts';
import { isObject, type JsonObject } from '../../domain/json.ts';
import { errored, type Finding, fail, pass } from '../../domain/verdict.ts';
import type { ModuleGrader } from './contract.ts';

const { file, policy } = workerData as { file: string; policy: JsonObject };
const USAGE = "Return true, false, or { outcome: 'pass' | 'fail' | 'skip', reason }";

// What a module prints would put records' text in the log, and spoil the output of --json.
process.stdout.write = process.stderr.write = () => true;

function findingOf(verdict: unknown): Finding {
  if (typeof verdict === 'boolean') return verdict ? pass() : fail('the module returned false');
  if (!isObject(verdict)) return errored(`the module returned ${verdict === null ? 'null' : typeof verdict}. ${USAGE}`);
  const outcome = (['pass', 'fail', 'skip'] as const).find((each) => each === verdict.outcome);
  if (!outcome) return errored(`the module's answer has no known outcome. ${USAGE}`);
  const [reason, quote, fault] = [verdict.reason, verdict.quote, verdict.fault].map((text) =>
    typeof text === 'string' ? text : undefined,
  );
  return { outcome, reason: reason ?? (outcome === 'pass' ? '' : 'the module gave no reason'), quote, fault };
}

const grade = await createJiti(file, { fsCache: false }).import<ModuleGrader>(file, { default: true });
if (typeof grade !== 'function') throw new Error('its default export is not a function');

parentPort?.on('message', async (interaction: Interaction) => {
  try {
    parentPort?.postMessage(findingOf(await grade(interaction, { policy })));
  } catch (error) {
    parentPort?.postMessage(errored(`the module threw: ${messageOf(error)}`));
  }
});
parentPort?.postMessage(pass());
