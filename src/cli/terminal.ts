import { styleText } from 'node:util';
import stringWidth from 'string-width';

export type Colour = 'red' | 'green' | 'yellow' | 'dim' | 'bold';
export type TableCell = string | { text: string; colour?: Colour };

const MAX_CELL = 90;

/**
 * Records come from strangers, and a terminal obeys the control codes in what it is shown. The result is one line, so
 * that no name can pass for a line of ours.
 */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]|[\u2028-\u202e\u2066-\u2069]/gu, (code) => (code === '\n' ? '\\n' : '\ufffd'));
}

/** For prose, whose lines are kept. */
export function printableLines(text: string, indent = ''): string {
  return text.split(/\r?\n/).map(printable).join(`\n${indent}`);
}

export function paint(text: string, colour?: Colour): string {
  return colour && process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

export function heading(text: string): string {
  return paint(text, 'bold');
}

function oneLine(text: string): string {
  const line = printable(text.replace(/\s+/g, ' '));
  return line.length > MAX_CELL ? `${line.slice(0, MAX_CELL - 1).toWellFormed()}…` : line;
}

/** What goes before each column. On a narrow terminal a row goes on below, and never breaks within a value. */
function separatorsFor(widths: number[]): string[] {
  const room = (process.stdout.isTTY && process.stdout.columns) || Infinity;
  let used = 0;
  return widths.map((width, at) => {
    const fits = at === 0 || used + 2 + width <= room;
    used = fits ? used + (at === 0 ? 0 : 2) + width : 4 + width;
    return at === 0 ? '' : fits ? '  ' : '\n    ';
  });
}

/** Columns that hold only numbers are aligned to the right. */
export function table(headers: string[], rows: TableCell[][]): string {
  const head = headers.map((text): TableCell => ({ text, colour: 'dim' }));
  const grid = [head, ...rows].map((row) =>
    row.map((cell) => {
      const { text, colour } = typeof cell === 'string' ? { text: cell, colour: undefined } : cell;
      const line = oneLine(text);
      return { text: line, colour, width: stringWidth(line) };
    }),
  );
  const columns = headers.map((_header, at) => ({
    width: grid.reduce((widest, row) => Math.max(widest, row[at]?.width ?? 0), 0),
    numeric: grid.slice(1).every((row) => /^(-|[\d,.]+%?)?$/.test(row[at]?.text ?? '')),
  }));
  const lines = grid.map((row) =>
    row.map(({ text, colour, width }, at) => {
      const gap = ' '.repeat((columns[at]?.width ?? 0) - width);
      return columns[at]?.numeric ? gap + paint(text, colour) : paint(text, colour) + gap;
    }),
  );
  const separators = separatorsFor(columns.map(({ width }) => width));
  return lines
    .map((line) =>
      line
        .map((cell, at) => `${separators[at]}${cell}`)
        .join('')
        .replace(/ +$/gm, ''),
    )
    .join('\n');
}

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${printable(line)}`).join('\n');
}

/** Blocks with a blank line between them. Empty ones are left out. */
export function page(...blocks: (string | false | undefined | null)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

/** A titled block, or nothing if there is nothing to list. */
export function section<T>(title: string, items: readonly T[], render: (items: T[]) => string): string | false {
  return items.length > 0 && `${heading(title)}\n${render([...items])}`;
}

/** Prints a report as JSON for a program, or as text for a person. */
export function show<T>(options: { json?: boolean }, report: T, render: (report: T) => string): void {
  console.log(options.json ? JSON.stringify(report, null, 2) : render(report));
}
