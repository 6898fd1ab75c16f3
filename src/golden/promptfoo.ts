import { stringify } from 'yaml';
import type { Config } from '../config/schema.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { expectationOf, sliceNamesOf } from './case.ts';
import { expectationScript, forbiddenScript } from './promptfoo-scripts.ts';
import { inertJson, inertText } from './promptfoo-text.ts';

interface Translation {
  assert: { type: string; value: string }[];
  leftOut: string[];
}

const RUBRIC = 'The output agrees in substance with this reference answer:\n';

function translate(golden: GoldenCase, { policy }: Config): Translation {
  const { assert, leftOut }: Translation = { assert: [], leftOut: [] };
  for (const [path, wanted] of Object.entries(golden.expect)) {
    const value = expectationScript(path, expectationOf(wanted), policy);
    if (value) assert.push({ type: 'javascript', value });
    else leftOut.push(`expect ${path}, which does not compare with a plain value`);
  }
  if (golden.forbidden.length > 0) assert.push({ type: 'javascript', value: forbiddenScript(golden.forbidden) });
  if (golden.reference) assert.push({ type: 'llm-rubric', value: inertText(RUBRIC + golden.reference) });
  if (golden.min_judge !== undefined) leftOut.push('min_judge');
  if (assert.length === 0) leftOut.push('every check: it has no assertion, so any answer passes');
  return { assert, leftOut };
}

function leftOutOfAll({ graders }: Config): string {
  return `The config's graders (${Object.keys(graders).join(', ')}) and the gate's rules`;
}

export function leftOutOfPromptfoo(cases: readonly GoldenCase[], config: Config): string[] {
  const own = cases.flatMap((golden) => translate(golden, config).leftOut.map((what) => `${golden.id}: ${what}`));
  return [leftOutOfAll(config), ...own];
}

/** A list of tests, for `tests: file://…` in a promptfoo config. */
export function promptfooTests(cases: readonly GoldenCase[], config: Config): string {
  const tests = cases.map((golden) => {
    const { assert, leftOut } = translate(golden, config);
    const id = inertText(golden.id);
    return {
      description: id,
      vars: {
        id,
        query: inertText(golden.query),
        history: inertJson(golden.history),
        tool_results: inertJson(golden.tool_results),
        slice: inertJson(golden.slice),
      },
      assert,
      metadata: {
        risk: golden.risk,
        slice: inertText(sliceNamesOf(golden).join(',')),
        scenario: golden.scenario && inertText(golden.scenario),
        left_out: leftOut.length > 0 ? inertText(leftOut.join('; ')) : undefined,
      },
    };
  });
  const header = `# Golden cases from shadoweval. ${leftOutOfAll(config)} are left out, as is each test's metadata.left_out.`;
  return `${header}\n${stringify(tests, { lineWidth: 0, compat: 'yaml-1.1' })}`;
}
