import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../../test/support/cli.ts';
import { withCeiling } from '../support/ceiling.ts';
import { type Group, seconds } from '../support/group.ts';
import { inScratch, requireGraded, withConfig } from '../support/product.ts';
import { againstCeiling } from '../support/throughput.ts';

export const replay: Group = {
  about: 'the whole command on a JSON Lines file, beside a process that only parses it',
  run: () =>
    inScratch((folder) =>
      againstCeiling(async (lines) => {
        const file = join(folder, 'records.jsonl');
        writeFileSync(file, `${lines.join('\n')}\n`);
        const replayFile = async (config: string): Promise<void> => {
          const { code, stderr, json } = await cli(['replay', file, '--config', config, '--json']);
          if (code !== 0) throw new Error(`replay failed: ${stderr}`);
          requireGraded(json(), lines.length);
        };
        return {
          product: (settings) => withConfig(settings, (config) => seconds(() => replayFile(config))),
          ceiling: () => withCeiling('file', [file], seconds),
        };
      }),
    ),
};
