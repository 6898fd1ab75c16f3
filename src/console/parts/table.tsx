import { type ComponentChildren, Fragment, type JSX } from 'preact';

interface Props<Row> {
  rows: Row[];
  /** By heading. */
  columns: Record<string, (row: Row) => ComponentChildren>;
  /** A sentence under a row, which would be too long for a column. */
  remark?(row: Row): ComponentChildren;
}

/** On a phone each row becomes a block, whose cells carry their headings. */
export function Table<Row>({ rows, columns, remark }: Props<Row>): JSX.Element {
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
          <Fragment key={at}>
            <tr>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  {cell(row)}
                </td>
              ))}
            </tr>
            {remark?.(row) && (
              <tr class="remark">
                <td colSpan={Object.keys(columns).length}>{remark(row)}</td>
              </tr>
            )}
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}
