import { formatNumber } from '../../domain/format.ts';
import type { GateReport } from '../../gate/report.ts';
import { heading, page, paint, printable, table } from '../terminal.ts';
import { type Block, gateBlocks, headline } from './gate-blocks.ts';

const SHOWN = 20;

/** On one line, since a CI runner obeys commands at the start of a log's lines. */
const flat = (text: string): string => printable(text.replace(/\s+/g, ' '));

function terminalBlock(block: Block): string {
  const rest = ('rows' in block ? block.rows : block.items).length - SHOWN;
  const body =
    'rows' in block
      ? table(block.headers, block.rows.slice(0, SHOWN))
      : block.items
          .slice(0, SHOWN)
          .map((lines) => `- ${lines.map(flat).join('\n    ')}`)
          .join('\n');
  return `${heading(block.title)}\n${body}${rest > 0 ? `\n… and ${formatNumber(rest)} more, in --report or --json.` : ''}`;
}

export function gatePage(report: GateReport): string {
  const colour = report.verdict === 'passed' ? 'green' : 'red';
  return page(...gateBlocks(report).map(terminalBlock), paint(`${headline(report)}.`, colour));
}

/** Only a code span stops links, mentions and HTML alike. Nothing in it may end it, or its cell. */
const inert = (text: string): string => `\`${flat(text).replaceAll('`', "'").replaceAll('|', '¦') || ' '}\``;

function markdownBlock(block: Block): string {
  const lines =
    'rows' in block
      ? [block.headers, block.headers.map(() => '---'), ...block.rows.map((row) => row.map(inert))].map(
          (cells) => `| ${cells.join(' | ')} |`,
        )
      : block.items.map((item) => `- ${item.map(inert).join('\n  - ')}`);
  return `## ${block.title}\n\n${lines.join('\n')}`;
}

export function gateMarkdown(report: GateReport): string {
  return page(`# ${headline(report)}`, ...gateBlocks(report).map(markdownBlock));
}
