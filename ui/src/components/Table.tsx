import { useState, type ReactNode } from "react";
import { formatNumber } from "../format/numbers";
import { Button } from "./Button";
import "./Table.css";

const ROWS_AT_ONCE = 100;
const MOST_COLUMNS_ON_A_PHONE = 3;

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ReactNode;
  alignEnd?: boolean;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}

/** A table that shows its rows a hundred at a time, however many it is given. */
export function Table<Row>({ label, columns, rows }: Props<Row>) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const alignment = (column: Column<Row>) => (column.alignEnd ? "align-end" : undefined);
  return (
    <>
      <table
        className={columns.length > MOST_COLUMNS_ON_A_PHONE ? "table wide" : "table"}
        aria-label={label}
      >
        <thead>
          <tr>
            {columns.map((column, position) => (
              <th key={position} scope="col" className={alignment(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, index) => (
            <tr key={index}>
              {columns.map((column, position) => (
                <td key={position} data-title={column.title} className={alignment(column)}>
                  <div>{column.cell(row, index)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more ({formatNumber(rows.length - shown)} left)
        </Button>
      )}
    </>
  );
}
