// Fails when a source file imports from its own layer's neighbours or from a layer above it.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

const LAYERS = [
  ['cli', 'index.ts', 'console'],
  ['server'],
  ['baseline'],
  ['report'],
  ['pipeline'],
  ['triage', 'gate'],
  ['golden', 'calibration'],
  ['monitor'],
  ['sources', 'store'],
  ['config'],
  ['graders', 'drift'],
  ['record', 'judge'],
  ['mask'],
  ['stats', 'domain'],
];

const root = process.argv[2] ?? 'src';
const partOf = (path) => path.split(sep)[0];
const depthOf = (part) => LAYERS.findIndex((layer) => layer.includes(part));
const faults = [];

for (const file of readdirSync(root, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  const part = partOf(file);
  const source = readFileSync(join(root, file), 'utf8');
  if (depthOf(part) < 0) faults.push(`${file}: "${part}" has no layer. Add it to LAYERS in .ci/import-direction.js.`);
  for (const [, specifier] of source.matchAll(/(?:from|import)\s*\(?\s*'(\.[^']+)'/g)) {
    const target = partOf(relative(root, join(root, dirname(file), specifier)));
    if (target !== part && depthOf(target) <= depthOf(part)) {
      faults.push(`${file}: imports ${specifier}, but "${target}" is not below "${part}". Move the shared code down.`);
    }
  }
  if (part !== 'record' && /\bcreateDecoder\b/.test(source)) {
    faults.push(`${file}: decodes records by itself, and so goes round the masker. Use src/record/reader.ts.`);
  }
  if (part !== 'mask' && /\bas (?:unknown as )?Masked</.test(source)) {
    faults.push(`${file}: casts to Masked, which only src/mask may do. Pass the value through the masker.`);
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
