import type { ComponentChildren, JSX } from 'preact';

interface Props<Row> {
  rows: Row[];
  /** By heading. */
  columns: Record<string, (row: Row) => ComponentChildren>;
}

/** On a phone each row becomes a block, whose cells carry their headings. */
export function Table<Row>({ rows, columns }: Props<Row>): JSX.Element {
  return (
    <table class="table">
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-heading={heading}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
