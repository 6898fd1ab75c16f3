import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The path of a file or folder of the public data, which is kept outside the repository. */
export function dataFile(relative: string): string {
  const path = resolve(process.env.SHADOWEVAL_DATA ?? '../shared/data', relative);
  if (existsSync(path)) return path;
  throw new Error(`${path} is missing. Set SHADOWEVAL_DATA to the folder that holds the public data.`);
}
