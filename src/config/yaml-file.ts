import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, UsageError } from '../domain/errors.ts';
import { isObject } from '../domain/json.ts';
import { didYouMean } from '../domain/spelling.ts';
import { readText } from '../domain/text.ts';

const KINDS: Record<string, string> = {
  array: 'a list, such as [a, b]',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'keys with values',
  record: 'keys with values',
  string: 'text (put it in quotes)',
};

function chooseFrom(given: unknown, options: string[]): string {
  return didYouMean(String(given), options) ?? `Use one of: ${options.join(', ')}.`;
}

/** Zod's wording is for programmers. A schema's own message still wins over these. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      return issue.keys.map((key) => `unknown key "${key}". ${chooseFrom(key, known)}`).join(' ');
    }
    case 'invalid_type':
      return issue.input === undefined ? 'is required. Add it' : `expected ${KINDS[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `${issue.input === undefined ? 'is required' : 'unknown value'}. ${chooseFrom(issue.input, issue.values.map(String))}`;
    case 'invalid_key':
      return issue.issues[0]?.message;
    case 'invalid_union': {
      if (!issue.discriminator || !Array.isArray(issue.options)) return undefined;
      const given = isObject(issue.input) ? issue.input[issue.discriminator] : undefined;
      return `${given === undefined ? 'is required' : `unknown type "${given}"`}. ${chooseFrom(given, issue.options.map(String))}`;
    }
    default:
      return undefined;
  }
}

/** A YAML or JSON file that people edit, so that every complaint about it names a line. */
export class YamlFile {
  readonly document: Document;
  private readonly lines = new LineCounter();

  constructor(
    readonly path: string,
    text = readText(path),
  ) {
    this.document = parseDocument(text.replace(/\r\n?/g, '\n'), {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
    });
    const [error] = this.document.errors;
    if (error) {
      const remedy = text.includes('\u00a0')
        ? 'Check the indentation, and retype the no-break spaces that the file has as plain ones'
        : 'Check the indentation, and put text that holds : # { [ or \\ in single quotes';
      throw new UsageError(`${this.placeAt(error.pos[0])}: ${error.message}. ${remedy}.`);
    }
  }

  placeAt(offset = 0): string {
    return `${this.path} line ${Math.max(1, this.lines.linePos(offset).line)}`;
  }

  /** The line of the deepest key on the path that the file has. */
  placeOf(path: readonly PropertyKey[]): string {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
    }
    return this.placeAt(offset);
  }

  parse<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(this.value(), { error: explain });
    if (result.success) return result.data;
    const problems = result.error.issues.map((issue) => {
      const place = this.placeOf(issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys] : issue.path);
      return `${place}: ${issue.path.length > 0 ? `${issue.path.join('.')}: ` : ''}${issue.message}`;
    });
    throw new UsageError(problems.join('\n'));
  }

  private value(): unknown {
    try {
      return this.document.toJS() ?? {};
    } catch (error) {
      throw new UsageError(`${this.path}: ${messageOf(error)}. Check its anchors (&name) and aliases (*name).`);
    }
  }
}
