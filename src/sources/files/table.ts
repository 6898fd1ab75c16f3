import { type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import type { Delivery } from '../../domain/delivery.ts';
import { NOT_UTF8 } from '../../domain/text.ts';
import type { Chunks } from './bytes.ts';

const DIALECT: Options = { record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true, relax_quotes: true };
const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 50;
/** A row may pass the record limit and cost only itself. One this many times over has an unclosed quote. */
const RUNAWAY = 32;

interface Layout {
  delimiter: string;
  /** How many rows of title stand above the header. */
  titleRows: number;
  /** How well the delimiter explains the first rows. */
  fit: number;
}

export async function* readTable(chunks: Chunks, maxBytes: number, head: string): AsyncIterable<Delivery[]> {
  const { delimiter, titleRows } = DELIMITERS.map((candidate) => layoutOf(head, candidate)).reduce((best, next) =>
    next.fit > best.fit ? next : best,
  );
  const rows: string[][] = [];
  const parser = parse({
    ...DIALECT,
    delimiter,
    max_record_size: Math.max(maxBytes, 2 ** 20) * RUNAWAY,
    // Collected here, because a stream discards the rows that it holds when it meets an error.
    on_record: (cells) => void rows.push(cells),
  }).on('error', () => {});
  let header: string[] | undefined;
  let seen = 0;
  let line = 1;
  let damaged = false;

  function deliveriesOf(written: string[]): Delivery[] {
    const place = `line ${line}`;
    const cells = written.map((cell) => cell.replace(/\r\n?/g, '\n'));
    line += cells.join().split('\n').length;
    seen += 1;
    if (seen <= titleRows || filled(cells) === 0) return [];
    const garbled = damaged && cells.some((cell) => cell.includes('\uFFFD'));
    if (!header) {
      if (garbled) throw new Error(`${place}: ${NOT_UTF8}`);
      header = readHeader(cells, place);
      return [];
    }
    return garbled ? [{ place, problem: NOT_UTF8 }] : rowOf(header, cells, place, delimiter);
  }

  async function* feed(chunk?: Buffer): AsyncIterable<Delivery[]> {
    const failure = await new Promise((resolve) => (chunk ? parser.write(chunk, resolve) : parser.end(resolve)));
    yield rows.splice(0).flatMap(deliveriesOf);
    if (failure)
      throw new Error(`line ${line}: a quoted cell is never closed, or the file is cut short; close the quote`);
  }

  // Models do write U+FFFD, so it marks a damaged row only in a file that has shown invalid bytes.
  const strict = new TextDecoder('utf-8', { fatal: true });
  for await (const chunk of chunks) {
    try {
      if (!damaged) strict.decode(chunk, { stream: true });
    } catch {
      damaged = true;
    }
    yield* feed(chunk);
  }
  yield* feed();
}

/** The header is the first row that is mostly filled and has a name for every cell of the rows below it. */
function layoutOf(head: string, delimiter: string): Layout {
  const rows = parseAll(head, { ...DIALECT, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
  const widths = rows.map(filled).filter((width) => width > 0);
  const typical = widths.toSorted((a, b) => a - b)[widths.length >> 1] ?? 0;
  const layouts = rows.flatMap((header, titleRows) => {
    if (filled(header) <= Math.max(1, typical / 2)) return [];
    const fits = (row: string[]): boolean =>
      filled(row) > 0 && row.length > header.length / 2 && filled(row.slice(header.length)) === 0;
    const fitting = rows.slice(titleRows).filter(fits).length;
    // Of two delimiters that fit as many rows, the one that gives more columns wins.
    return [{ delimiter, titleRows, fitting, fit: fitting / widths.length + header.length / 1e6 }];
  });
  return layouts.find(({ fitting }) => fitting > 1) ?? layouts[0] ?? { delimiter, titleRows: 0, fit: 0 };
}

function readHeader(cells: string[], place: string): string[] {
  const names = cells.map((cell) => cell.trim());
  const columns = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    const twin = columns.get(name);
    if (twin) throw new Error(`${place}: columns ${twin} and ${index + 1} have the same header; rename one of them`);
    if (name !== '') columns.set(name, index + 1);
  }
  return names;
}

function rowOf(header: string[], cells: string[], place: string, delimiter: string): Delivery[] {
  // Files that were joined end to end repeat their header.
  if (header.every((name, index) => name === cells[index]?.trim())) return [];
  if (filled(cells.slice(header.length)) > 0) {
    return [
      {
        place,
        problem: `the row has ${cells.length} cells and the header ${header.length}; put quotes around a cell that holds the delimiter`,
      },
    ];
  }
  const named = cells.map((cell, index) => [header[index], cell]).filter(([name]) => name && name !== '__proto__');
  return [{ place, row: Object.fromEntries(named), delimiter }];
}

function filled(cells: string[]): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}
